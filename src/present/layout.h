/* Lays a page out in cells, for the text report and the browser. */
#ifndef GCPLOT_PRESENT_LAYOUT_H
#define GCPLOT_PRESENT_LAYOUT_H

#include "present/page.h"

struct layout {
    int width;
    enum charset charset;
    int lane_rows;         /* of a timeline's lane */
    int pair_width;        /* from this width on, small charts stand in pairs */
    int distribution_rows; /* of one generation's ridge; five or more make it a violin */
};

static inline struct layout report_layout(int width, enum charset charset)
{
    return (struct layout){.width = width,
                           .charset = charset,
                           .lane_rows = 3,
                           .pair_width = 132,
                           .distribution_rows = 3};
}

/* The rows that the page needs. */
int layout_rows(const struct page *page, struct layout layout);

/* Makes a grid as high as the page needs. block_tops is NULL, or gets each block's first row. */
void layout_page(const struct page *page, struct layout layout, struct grid *grid, int *block_tops);

#endif
