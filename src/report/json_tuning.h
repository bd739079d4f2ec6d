/* The result of gcplot tune, as the key "tuning". */
#ifndef GCPLOT_REPORT_JSON_TUNING_H
#define GCPLOT_REPORT_JSON_TUNING_H

#include "analysis/tuning/tuning.h"
#include "report/json_writer.h"

void json_put_tuning(struct json_writer *writer, const struct tuning *tuning);

#endif
