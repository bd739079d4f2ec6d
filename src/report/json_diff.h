/* The "comparisons" member of a JSON report. */
#ifndef GCPLOT_REPORT_JSON_DIFF_H
#define GCPLOT_REPORT_JSON_DIFF_H

#include "analysis/compare/compare.h"
#include "present/heap/heap_page.h"
#include "report/json_writer.h"

void json_put_comparisons(struct json_writer *writer, const struct diff *diff,
                          const struct heap_options *heap);

/* The keys "metrics" and "partial". */
void json_put_differences(struct json_writer *writer, const struct comparison *comparison);

#endif
