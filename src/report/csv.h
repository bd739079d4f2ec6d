/* gcplot's own CSV: one row for each collection, in base units. */
#ifndef GCPLOT_REPORT_CSV_H
#define GCPLOT_REPORT_CSV_H

#include "base/outlet.h"
#include "model/dataset.h"

/* A header and rows, and nothing else. A run without records leaves no trace. */
void csv_write_runs(struct outlet *out, const struct run_list *runs);

#endif
