/* Joins the runs that are parts of one process's log: files that were rotated, or that overlap. */
#ifndef GCPLOT_ANALYSIS_JOIN_JOIN_H
#define GCPLOT_ANALYSIS_JOIN_JOIN_H

#include "model/dataset.h"

/*
 * Replaces the parts of each process by one run, in the place of the first, whatever their order.
 * Runs whose own rows are out of order are replaced too. The new runs are added to `made`, which
 * owns them. The executions of joined parts become one.
 */
void runs_join(struct run_list *runs, struct run_list *made);

#endif
