/* The page of a comparison. */
#ifndef GCPLOT_PRESENT_COMPARISON_DIFF_PAGE_H
#define GCPLOT_PRESENT_COMPARISON_DIFF_PAGE_H

#include "analysis/compare/compare.h"
#include "present/heap/heap_page.h"

/* Of several comparisons: an overview, and then in full the one that changed most. */
void present_diff(struct page *page, const struct diff *diff, const struct heap_options *heap);

#endif
