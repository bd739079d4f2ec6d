/* Pictures that need no records, for inputs that hold totals alone. */
#ifndef GCPLOT_PRESENT_RUN_TOTALS_H
#define GCPLOT_PRESENT_RUN_TOTALS_H

#include "analysis/analysis.h"
#include "plot/chart.h"

/* Where the wall time went. A chart that the run cannot fill has no series. */
struct chart *time_stack(struct analysis *analysis);

/* The mean and the longest pause of each generation, or failing those its count. */
struct chart *generation_bars(struct analysis *analysis);

/* What the peak heap held. */
struct chart *memory_bars(struct analysis *analysis);

#endif
