/* Programs that print their own counters often say on the same line which worker they are. */
#ifndef GCPLOT_PARSERS_NAMED_PID_H
#define GCPLOT_PARSERS_NAMED_PID_H

#include "parsers/sink.h"

/*
 * The sink of the process that the message names, as in "pid": 7, pid=7 or [pid 7]. It is `out` if
 * there is none, or if the prefix has a pid.
 */
struct sink *sink_for_named_pid(const struct line *line, struct sink *out);

#endif
