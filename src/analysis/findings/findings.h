/* What stands out in a run, and what to try. The rules are declared in diagnosis.h. */
#ifndef GCPLOT_ANALYSIS_FINDINGS_H
#define GCPLOT_ANALYSIS_FINDINGS_H

#include "analysis/analysis.h"

/* Fills an empty list, and leaves it empty if the analysis is interrupted. For a whole run only. */
void findings_collect(struct analysis *analysis, struct findings *list);

#endif
