/*
 * The saved file, which is only ever appended to, so that it can be followed and survives a kill.
 * Times are on the monotonic clock.
 */
#ifndef GCPLOT_RECORD_JOURNAL_H
#define GCPLOT_RECORD_JOURNAL_H

#include "base/error.h"
#include "model/run.h"
#include "record/save_file.h"

struct journal {
    struct save_file file;
    const char *name; /* for the runs' labels; or NULL */
    int write_errno;  /* of the first write that failed; nothing is written after it */
    struct buf unwritten;
    size_t run_count;
    size_t execution_count;
    size_t first_run; /* of the latest execution */
    struct clock clock;
    int64_t clock_lead_ns; /* over the monotonic clock */
};

struct journal_run {
    size_t number;
    enum runtime runtime;
    int64_t begin_ns;
};

bool journal_open(struct journal *journal, const char *path, const char *name, struct error *err);
void journal_flush(struct journal *journal);
bool journal_close(struct journal *journal, struct error *err);

/* gc_threshold may be NULL. */
void journal_begin_execution(struct journal *journal, const char *command,
                             const char *gc_threshold);
void journal_end_execution(struct journal *journal, const struct execution *execution);

/* pid may be PID_NONE. */
struct journal_run journal_begin_run(struct journal *journal, enum runtime runtime, int64_t pid,
                                     struct text label, int64_t begin_ns);

/* end_ns is TIME_NONE if it ended at an unknown time. */
void journal_end_run(struct journal *journal, struct journal_run run, int64_t end_ns);

/* For a process that outlives the command: its run has no end. */
void journal_abandon_run(struct journal *journal, struct journal_run run);

/* Its start is counted from origin_ns, which is the beginning of the run on its own clock. */
void journal_add_collection(struct journal *journal, struct journal_run run,
                            const struct collection *collection, int64_t origin_ns);

/* A figure whose value is NaN is passed over. A later one replaces an earlier. */
void journal_add_total(struct journal *journal, struct journal_run run, struct figure figure);

/* Copies a parsed run's caveats and warnings. May be repeated. */
void journal_describe_run(struct journal *journal, struct journal_run run,
                          const struct run *parsed);
void journal_warn(struct journal *journal, struct journal_run run, struct text warning);

/* Copies a parsed run's rows from *row up to `end`, and moves *row along. */
void journal_add_rows(struct journal *journal, struct journal_run run, const struct run *parsed,
                      size_t *row, size_t end);

/* Copies its rows from `row` on, and all else that it holds. */
void journal_add_rest(struct journal *journal, struct journal_run run, const struct run *parsed,
                      size_t row);

#endif
