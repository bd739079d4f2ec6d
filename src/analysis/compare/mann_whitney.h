/* The Mann-Whitney test, which asks nothing of the shape of a distribution. */
#ifndef GCPLOT_ANALYSIS_MANN_WHITNEY_H
#define GCPLOT_ANALYSIS_MANN_WHITNEY_H

#include <stddef.h>

enum { MANN_WHITNEY_EXACT_MAX = 50 };

/*
 * The two-sided p: the share of all ways to deal the values to two sides of these sizes in which
 * the rank sum lies at least as far from its mean as it does here. Ties share their mean rank.
 *
 * Both sides must be ascending and not empty. Exact up to MANN_WHITNEY_EXACT_MAX values in all;
 * beyond that, the normal approximation with corrections for ties and continuity.
 */
double mann_whitney_p(const double *a, size_t a_count, const double *b, size_t b_count);

#endif
