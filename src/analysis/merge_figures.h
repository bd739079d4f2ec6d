/* The figures of a pool of runs, as far as they follow from each run's own. */
#ifndef GCPLOT_ANALYSIS_MERGE_FIGURES_H
#define GCPLOT_ANALYSIS_MERGE_FIGURES_H

#include "model/dataset.h"

/* Whether there is no sign of a collection: none is listed or counted. */
bool run_is_idle(const struct run *run);

/* Fills in pool->totals, for the generations that it has. The rest is left to its records. */
void merge_figures(struct run *pool, const struct run_list *runs);

#endif
