/* The JSON report, schema 1. */
#ifndef GCPLOT_REPORT_JSON_H
#define GCPLOT_REPORT_JSON_H

#include "model/dataset.h"

void json_write_runs(struct buf *out, const struct run_list *runs);

#endif
