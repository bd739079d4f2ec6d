/* The tables of a run. One that the run cannot fill has no rows. */
#ifndef GCPLOT_PRESENT_RUN_SUMMARY_TABLES_H
#define GCPLOT_PRESENT_RUN_SUMMARY_TABLES_H

#include "analysis/analysis.h"
#include "plot/table.h"

struct table *generation_table(struct analysis *analysis);
struct table *percentile_table(struct analysis *analysis, enum quantity quantity);
struct table *cause_table(struct analysis *analysis);

/* Marks other than waits, which are too many to list. */
struct table *marks_table(const struct run *run);

#endif
