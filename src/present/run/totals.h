/* Charts for inputs that hold only totals, and no record of each collection. */
#ifndef GCPLOT_PRESENT_RUN_TOTALS_H
#define GCPLOT_PRESENT_RUN_TOTALS_H

#include "analysis/analysis.h"
#include "plot/chart.h"

/* Where the wall time went. A chart that the run cannot fill has no series. */
struct chart *time_stack(struct analysis *analysis);

/* The mean and the longest pause of each generation, or its count if pauses are not known. */
struct chart *generation_bars(struct analysis *analysis);

/* The peaks of the heap, live data and unused space. NULL if fewer than two are known. */
struct chart *memory_bars(struct analysis *analysis);

#endif
