/*
 * Tells on stderr how a series of runs is getting on. A terminal gets one line that is rewritten,
 * and anything else a plain line for each run.
 */
#ifndef GCPLOT_CLI_PROGRESS_H
#define GCPLOT_CLI_PROGRESS_H

#include "runner/runner.h"

/* Starts zeroed. */
struct progress {
    struct buf step;
    int64_t due_ns; /* when all should be done, or TIME_NONE */
    int64_t next_draw_ns;
    bool is_drawn;
};

/* Before each run. left_s is NaN while there is no estimate. */
PRINTF_LIKE(3)
void progress_step(struct progress *progress, double left_s, const char *format, ...);

/* A trial's on_tick, whose context is the progress. */
void progress_tick(void *context);

/* Takes the line away, so that something else can be printed. */
void progress_clear(struct progress *progress);

/* Shows how a hidden command failed, with the last lines that it wrote. */
void progress_show_failure(struct progress *progress, const char *name,
                           const struct outcome *outcome);

/* Says where the runs were saved, if they were, and closes the runner. */
bool progress_finish(struct progress *progress, struct runner *runner, const char *save_path,
                     struct error *err);

#endif
