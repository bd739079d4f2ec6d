/* The tables of a comparison. */
#ifndef GCPLOT_PRESENT_COMPARISON_DIFF_TABLES_H
#define GCPLOT_PRESENT_COMPARISON_DIFF_TABLES_H

#include "analysis/compare/compare.h"
#include "present/page.h"

/* Base, new, change and verdict, the figures that matter first. */
struct table *comparison_table(const struct comparison *comparison);

/*
 * Adds an overview of several comparisons: how the key figures changed for each subject and side.
 */
void present_comparisons_at_a_glance(struct page *page, const struct diff *diff);

#endif
