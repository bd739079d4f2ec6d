/* One member of the "runs" array of a stored JSON report. */
#ifndef GCPLOT_PARSERS_BASELINE_STORED_RUN_H
#define GCPLOT_PARSERS_BASELINE_STORED_RUN_H

#include "parsers/input/syntax/json_reader.h"
#include "parsers/sink.h"

#define EXECUTION_UNSTATED UINT64_MAX

/*
 * Fills in a fresh run, and *execution as the file numbers it. Keys may come in any order, and
 * unknown ones are passed over. False if the object is no run, or the JSON fails.
 */
bool stored_run_read(struct json *json, struct run *run, uint64_t *execution, struct sink *out);

#endif
