/*
 * What GHC prints at exit, in whichever of its layouts. A parser gathers a whole block here first,
 * since which generation a figure belongs to, and whether to trust it, depends on the others.
 */
#ifndef GCPLOT_PARSERS_GHC_TOTALS_H
#define GCPLOT_PARSERS_GHC_TOTALS_H

#include "parsers/ghc/command.h"

#define GHC_MEGABLOCK 1048576.0

enum ghc_total {
    TOTAL_NONE,
    /* Whole numbers. */
    TOTAL_ALLOCATED,
    TOTAL_COPIED,
    TOTAL_COLLECTIONS,
    TOTAL_MAJORS,
    TOTAL_LIVE_MEAN,
    TOTAL_LIVE_MAX,
    TOTAL_SLOP_MAX,
    TOTAL_HEAP_MIB,
    TOTAL_FRAGMENTATION,
    TOTAL_FRAGMENTATION_MIB,
    TOTAL_CAPABILITIES,
    TOTAL_PARALLEL_COPIED,
    TOTAL_BALANCED_COPIED,
    /* Seconds. */
    TOTAL_INIT_CPU,
    TOTAL_INIT_WALL,
    TOTAL_MUTATOR_CPU,
    TOTAL_MUTATOR_WALL,
    TOTAL_GC_CPU,
    TOTAL_GC_WALL,
    TOTAL_SYNC_WALL,
    TOTAL_PROFILING_WALL,
    TOTAL_EXIT_CPU,
    TOTAL_EXIT_WALL,
    TOTAL_CPU,
    TOTAL_WALL,
    TOTAL_REMARK,
    TOTAL_REMARK_MEAN,
    TOTAL_REMARK_MAX,
    TOTAL_CONCURRENT,
    TOTAL_CONCURRENT_MEAN,
    TOTAL_CONCURRENT_MAX,
    TOTAL_BALANCE_PERCENT,
    TOTAL_COUNT,
};

enum ghc_generation_total {
    GENERATION_COLLECTIONS,
    GENERATION_CPU,
    GENERATION_WALL,
    GENERATION_PAUSE_MEAN,
    GENERATION_PAUSE_MAX,
    GENERATION_TOTAL_COUNT,
};

/* Values are NaN where the block has none. */
struct ghc_totals {
    double values[TOTAL_COUNT];
    double generations[GENERATIONS_MAX][GENERATION_TOTAL_COUNT];
    int generation_count;     /* one more than the highest that has a value */
    bool generations_ended;   /* the block went on after them, so no older one was cut off */
    bool never_has_exit;      /* the layout has no exit phase, so none was cut off */
    bool concurrent_is_sound; /* the layout is of a version that times concurrent work properly */
    struct ghc_flags flags;
};

void ghc_totals_clear(struct ghc_totals *totals);

/* Where a generation's values go. generation must be below GENERATIONS_MAX. */
double *ghc_totals_generation(struct ghc_totals *totals, int generation);

/* False while there are only figures that any program might print, such as its total time. */
bool ghc_totals_tell_of_gc(const struct ghc_totals *totals);

/* Whether a printed number can be a time, which may be negative, or else a count or a size. */
bool ghc_value_is_possible(struct decimal value, bool is_time);

/* How many generations the process had: two, as by default, without better evidence. */
int ghc_totals_count_generations(const struct ghc_totals *totals);

/* For a nonmoving collector's duration, where the version is not known. */
void ghc_warn_of_concurrent_time(struct run *run);

/* Stores the figures in the run, less those that are known to be wrong. */
void ghc_totals_report(const struct ghc_totals *totals, struct run *run);

#endif
