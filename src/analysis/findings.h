/* The rules that turn figures into findings. */
#ifndef GCPLOT_ANALYSIS_FINDINGS_H
#define GCPLOT_ANALYSIS_FINDINGS_H

#include "analysis/analysis.h"

/* Fills an empty list. For a whole run only. */
void findings_collect(struct analysis *analysis, struct findings *list);

#endif
