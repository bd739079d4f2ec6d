/* The table with a row for each run, and the choice of the run to show in full. */
#ifndef GCPLOT_PRESENT_RUN_RUNS_H
#define GCPLOT_PRESENT_RUN_RUNS_H

#include "analysis/analysis.h"
#include "model/dataset.h"
#include "plot/table.h"

/* Lists the runs in their order, except that the operating system's processes come last. */
void runs_in_listing_order(const struct run_list *runs, struct run_list *listed);

/* Lists the `count` runs that were paused longest. The system's processes rank below all others. */
void runs_by_weight(const struct run_list *runs, size_t count, struct run_list *heaviest);

/* The columns depend on all the runs; rows may be added for any of them. */
struct table *runs_table(const struct run_list *all);
void runs_table_add(struct table *table, struct analysis *analysis);

#endif
