/* A whole page as one SVG figure. */
#ifndef GCPLOT_REPORT_FIGURE_H
#define GCPLOT_REPORT_FIGURE_H

#include "present/page.h"

void figure_write_page(struct buf *out, const struct page *page);

#endif
