/* Runs a program with its runtime's GC statistics switched on, and saves them as gcplot-csv. */
#ifndef GCPLOT_RUNNER_RUNNER_H
#define GCPLOT_RUNNER_RUNNER_H

#include "base/error.h"
#include "model/runtime.h"

struct record_options {
    char *const *command; /* not empty; NULL-terminated */
    const char *save_path;
    const char *name; /* labels the runs; or NULL */
    bool has_runtime; /* if not, it is recognised from the command */
    enum runtime runtime;
    size_t repeat;            /* executions; 0 means 1 */
    const char *gc_threshold; /* "N[,N,N]", which is checked here; or NULL */
    bool without_object_counts;
    bool keeps_arguments; /* labels hold the whole command line */
};

/*
 * Returns true if save_path now holds at least one run. Either way *command_status is what a shell
 * would give, for the first execution that failed: 128 + N after signal N, 127 or 126 if the
 * command could not start, and 0 if it succeeded or was never tried.
 * If an earlier recording was moved aside, *earlier_path says where to, for the caller to free.
 * Handles signals while it runs, and puts their dispositions back.
 */
bool record_command(const struct record_options *options, int *command_status, char **earlier_path,
                    struct strings *warnings, struct error *err);

#endif
