/* Prometheus's text format. */
#ifndef GCPLOT_REPORT_PROMETHEUS_H
#define GCPLOT_REPORT_PROMETHEUS_H

#include "report/report.h"

void prometheus_write_report(struct outlet *out, const struct report *report);

#endif
