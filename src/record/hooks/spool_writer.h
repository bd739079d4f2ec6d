/* Writes the spool's gc lines from inside the recorded process. gcplot_hook.py gives the format. */
#ifndef GCPLOT_RECORD_HOOKS_SPOOL_WRITER_H
#define GCPLOT_RECORD_HOOKS_SPOOL_WRITER_H

#include <stdbool.h>
#include <time.h>

#include "record/hooks/kept_file.h"

enum { ABSENT = -1 };

struct gc_line {
    ssize_t serial;
    struct timespec start;
    struct timespec stop;
    bool finalizing;
    double own_duration_s; /* this and the counts may be ABSENT */
    ssize_t generation;
    ssize_t examined;
    ssize_t collected;
    ssize_t uncollectable;
};

struct spool_writer {
    struct kept_file spool;
    struct kept_file statm;
    unsigned line_count;
    bool is_over; /* nobody reads the lines any more */
};

/* The path must outlive the writer. */
void spool_writer_open(struct spool_writer *writer, const char *path);

/* Adds the pid and the memory in use. */
void spool_writer_add(struct spool_writer *writer, const struct gc_line *line);

void spool_writer_close(struct spool_writer *writer);

#endif
