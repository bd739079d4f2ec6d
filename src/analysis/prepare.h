/* Works out ahead, on all processors, what an analysis would otherwise work out on first use. */
#ifndef GCPLOT_ANALYSIS_PREPARE_H
#define GCPLOT_ANALYSIS_PREPARE_H

#include "analysis/analysis.h"

/*
 * The ranks of these quantities, and the sums of all that have totals. It changes no figure, and
 * does nothing where the rows are few or the work may have to be interrupted.
 */
void analysis_prepare(struct analysis *analysis, const enum quantity *quantities, size_t count);

#endif
