/* The text of one row of +RTS -S: nine numbers and "(Gen: N)". */
#ifndef GCPLOT_PARSERS_GHC_TRACE_ROW_H
#define GCPLOT_PARSERS_GHC_TRACE_ROW_H

#include <stdint.h>

#include "base/text.h"

#define GENERATION_LABEL "(Gen:"
#define NO_READING UINT64_MAX /* such as a time below zero */

enum trace_field {
    FIELD_ALLOCATED,
    FIELD_COPIED,
    FIELD_LIVE,
    FIELD_GC_CPU,
    FIELD_PAUSE,
    FIELD_CPU_SO_FAR,
    FIELD_END,
    FIELD_FAULTS_DURING,
    FIELD_FAULTS_BEFORE,
    FIELD_COUNT,
};

struct trace_row {
    uint64_t values[FIELD_COUNT]; /* bytes and nanoseconds */
    uint64_t resolution_ns;
    int generation;
};

/*
 * Returns the end of the row that starts at `at`, or NULL. It checks no length, so the text must
 * hold a ")" or a line end to stop it.
 */
const char *trace_row_scan(const char *at, struct trace_row *row);

/* The start of the row whose GENERATION_LABEL is at `label`, or NULL. Any text may precede it. */
const char *trace_row_find(struct text message, const char *label, struct trace_row *row);

#endif
