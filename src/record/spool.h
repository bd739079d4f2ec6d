/* A line of the file that Python processes append to, as hooks/gcplot_hook.py describes it. */
#ifndef GCPLOT_RECORD_SPOOL_H
#define GCPLOT_RECORD_SPOOL_H

#include "model/records.h"

enum spool_kind { SPOOL_BEGIN, SPOOL_GC, SPOOL_EXIT, SPOOL_WARN, SPOOL_GAP };

struct spool_line {
    enum spool_kind kind;
    int64_t pid;
    uint64_t serial;
    int64_t time_ns;
    int64_t cpu_ns;               /* of SPOOL_BEGIN: used by the process so far */
    bool is_successor;            /* of SPOOL_BEGIN: the process was another program first */
    struct collection collection; /* of SPOOL_GC */
    bool finalizing;              /* of SPOOL_GC: the interpreter is shutting down */
    struct text text;             /* a command, or a warning */
};

bool spool_line_parse(struct text text, struct spool_line *line);

#endif
