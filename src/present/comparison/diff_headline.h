/* The answer to "did it help?", and how far it can be trusted. */
#ifndef GCPLOT_PRESENT_COMPARISON_DIFF_HEADLINE_H
#define GCPLOT_PRESENT_COMPARISON_DIFF_HEADLINE_H

#include "analysis/compare/compare.h"
#include "present/page.h"

/* Appends "GC time down 92%, heap up 14 times; wall time down 39%." */
void say_comparison(struct buf *out, const struct comparison *comparison);

/* Appends the same for a whole side. With several subjects, it says how many went each way. */
void say_side(struct buf *out, const struct diff *diff, size_t side);

/* A note on what the repeats can tell, and how many more would settle it. */
void present_confidence(struct page *page, const struct comparison *comparisons, size_t count);

#endif
