/* The JSON report, schema 1. */
#ifndef GCPLOT_REPORT_JSON_H
#define GCPLOT_REPORT_JSON_H

#include "report/report.h"

void json_write_report(struct outlet *out, const struct report *report);

#endif
