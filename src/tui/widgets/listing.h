/* A filtered and sorted list of collections. Making one can be interrupted. */
#ifndef GCPLOT_TUI_WIDGETS_LISTING_H
#define GCPLOT_TUI_WIDGETS_LISTING_H

#include "analysis/filter.h"
#include "present/run/record_table.h"

struct listing_request {
    struct rows rows;
    uint64_t hidden; /* a bit for each generation to leave out */
    const struct filter *filter;
    struct record_column order;
    bool descending; /* rows without a value come last either way */
};

/* Starts zeroed. */
struct listing {
    size_t count;
    uint32_t *rows; /* NULL if the rows are consecutive, starting at `first` */
    size_t first;
};

/* False, leaving it empty, if interrupted. */
bool listing_make(struct listing *listing, const struct records *records,
                  const struct listing_request *request, const struct interrupt *interrupt);

static inline size_t listing_row(const struct listing *listing, size_t index)
{
    return listing->rows ? listing->rows[index] : listing->first + index;
}

void listing_free(struct listing *listing);

#endif
