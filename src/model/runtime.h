/* The runtimes, and the habits of their collectors that every layer may ask about. */
#ifndef GCPLOT_MODEL_RUNTIME_H
#define GCPLOT_MODEL_RUNTIME_H

#include "model/metric.h"

enum runtime {
    RUNTIME_CUSTOM,
    RUNTIME_CPYTHON,
    RUNTIME_GHC,
    RUNTIME_ART,
    RUNTIME_JULIA,
    RUNTIME_V8,
    RUNTIME_COUNT,
};

/* What the quantity "heap" is a reading of. */
enum heap_reading {
    HEAP_IN_USE,   /* what a collection has left, which is less than the peak before it */
    HEAP_RESERVED, /* what the runtime holds, which only a collection changes */
    HEAP_RESIDENT, /* the whole process, whose peak need not be near any collection */
};

struct runtime_info {
    const char *name;  /* in JSON and for --runtime */
    const char *title; /* for people */
    enum naming naming;
    int generation_count;    /* that every run has, even if it never collects them */
    int exit_collections;    /* the most major collections that shutting down adds */
    bool runs_are_apps;      /* processes with different labels must never be pooled */
    double long_pause_s;     /* what its users notice */
    enum quantity retention; /* what shows, after a major collection, how much is kept */
    enum heap_reading heap;
    const char *sampling;      /* why its log holds only some collections; or NULL */
    const char *timeline_hint; /* how to get one record for each collection */

    /* Words by which a wait says that its thread wanted to allocate; NULL-terminated, or NULL. */
    const char *const *allocation_waits;
};

const struct runtime_info *runtime_info(enum runtime runtime);
bool runtime_find(struct text name, enum runtime *runtime);

#endif
