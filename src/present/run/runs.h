/* Many runs: one row each, and which of them matters most. */
#ifndef GCPLOT_PRESENT_RUN_RUNS_H
#define GCPLOT_PRESENT_RUN_RUNS_H

#include "analysis/analysis.h"
#include "model/dataset.h"
#include "plot/table.h"

/* The users' own programs before the system's; otherwise in their order. */
void runs_in_listing_order(const struct run_list *runs, struct run_list *listed);

/* The `count` runs that were paused longest, the users' own first. */
void runs_by_weight(const struct run_list *runs, size_t count, struct run_list *heaviest);

/* The columns depend on all the runs; rows may be added for any of them. */
struct table *runs_table(const struct run_list *all);
void runs_table_add(struct table *table, struct analysis *analysis);

#endif
