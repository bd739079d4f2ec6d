/* Pooling several runs into one. */
#ifndef GCPLOT_ANALYSIS_MERGE_H
#define GCPLOT_ANALYSIS_MERGE_H

#include "base/error.h"
#include "model/dataset.h"

/*
 * A new run in which counts, totals and wall add up and the rest is worked out again. Only what
 * every run has is kept, but a run or a generation that never collected costs the others nothing.
 * There is a time axis only where the runs are processes of one execution, on one clock.
 *
 * The list must not be empty. NULL for different runtimes or different apps.
 */
struct run *runs_merge(const struct run_list *runs, struct error *err);

#endif
