/* Both sides of a comparison on one axis. */
#ifndef GCPLOT_PRESENT_COMPARISON_DIFF_CHARTS_H
#define GCPLOT_PRESENT_COMPARISON_DIFF_CHARTS_H

#include "analysis/compare/compare.h"
#include "present/page.h"

/*
 * Adds a chart of the individual collections of all repeats, if both sides have them, and then
 * charts of the key figures of each run.
 */
void present_comparison_charts(struct page *page, const struct comparison *comparison);

#endif
