/* The page of a comparison. */
#ifndef GCPLOT_PRESENT_DIFF_H
#define GCPLOT_PRESENT_DIFF_H

#include "analysis/compare.h"
#include "present/heap.h"

void present_diff(struct page *page, const struct diff *diff, const struct heap_options *heap);

#endif
