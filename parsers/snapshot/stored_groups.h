/* The members that a heap snapshot left in a stored JSON report. */
#ifndef GCPLOT_PARSERS_SNAPSHOT_STORED_GROUPS_H
#define GCPLOT_PARSERS_SNAPSHOT_STORED_GROUPS_H

#include "model/run.h"
#include "parsers/input/syntax/json_reader.h"

/* If key is one of them, reads its value into the run. Otherwise reads nothing. */
bool stored_groups_read(struct json *json, struct text key, struct run *run);

#endif
