/* A line of the file that Python processes append to, as hooks/gcplot_hook.py describes it. */
#ifndef GCPLOT_RECORD_SPOOL_H
#define GCPLOT_RECORD_SPOOL_H

#include "model/records.h"

enum spool_kind { SPOOL_BEGIN, SPOOL_GC, SPOOL_THRESHOLDS, SPOOL_GAP, SPOOL_EXIT, SPOOL_USAGE };

struct spool_line {
    enum spool_kind kind;
    int64_t pid;
    uint64_t serial;
    int64_t time_ns;
    int64_t cpu_ns;   /* used by the process so far, where the line tells */
    struct text text; /* whatever follows the fields */

    /* Of SPOOL_BEGIN. */
    bool is_successor; /* the process was another program first */
    bool is_forked;
    struct text build;

    /* Of SPOOL_GC. */
    struct collection collection;
    int64_t counting_ns; /* that the probe spent on counting objects */
    bool finalizing;     /* the interpreter is shutting down */
};

bool spool_line_parse(struct text text, struct spool_line *line);

#endif
