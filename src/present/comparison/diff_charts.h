/* Both sides of a comparison on one axis. */
#ifndef GCPLOT_PRESENT_COMPARISON_DIFF_CHARTS_H
#define GCPLOT_PRESENT_COMPARISON_DIFF_CHARTS_H

#include "analysis/compare/compare.h"
#include "present/page.h"

/* The single collections of all repeats, where both sides list them; then run by run. */
void present_comparison_charts(struct page *page, const struct comparison *comparison);

#endif
