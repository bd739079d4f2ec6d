/* Samples of GHC.Stats' RTSStats, however they were written out, as intervals of a run. */
#ifndef GCPLOT_PARSERS_GHC_COUNTERS_H
#define GCPLOT_PARSERS_GHC_COUNTERS_H

#include "parsers/sink.h"

enum ghc_counter {
    /* Since the process started. */
    COUNTER_GCS,
    COUNTER_MAJORS,
    COUNTER_ALLOCATED,
    COUNTER_COPIED,
    COUNTER_LIVE_SUM,
    COUNTER_GC_CPU,
    COUNTER_GC_WALL,
    COUNTER_SYNC,
    COUNTER_CPU,
    COUNTER_WALL,
    COUNTER_STARTUP,
    COUNTER_REMARK,
    COUNTER_CONCURRENT,
    COUNTER_LIVE_MAX,
    COUNTER_SLOP_MAX,
    COUNTER_HEAP_MAX,
    COUNTER_REMARK_MAX,
    COUNTER_CONCURRENT_MAX,
    /* Of the latest collection. */
    COUNTER_GENERATION,
    COUNTER_HEAP,
    COUNTER_FRAGMENTATION,
    COUNTER_COUNT,
};

/* Values are in bytes, counts and nanoseconds. A zeroed sample is empty. */
struct ghc_sample {
    uint32_t known; /* a bit for each counter */
    uint64_t values[COUNTER_COUNT];
};

static inline bool ghc_sample_has(const struct ghc_sample *sample, enum ghc_counter counter)
{
    return sample->known >> counter & 1;
}

static inline void ghc_sample_set(struct ghc_sample *sample, enum ghc_counter counter,
                                  uint64_t value)
{
    sample->known |= UINT32_C(1) << counter;
    sample->values[counter] = value;
}

/* One process's samples so far. Starts zeroed. */
struct ghc_sampler {
    struct ghc_sample previous;
    int oldest; /* generation, as far as is known */
    double fragmentation_max;
};

/* By the name of the record's field, less the "_ns" of a time. */
bool ghc_counter_find(struct text name, bool is_time, enum ghc_counter *counter);

/* Adds an interval, to a new run if the counters have been reset. */
void ghc_sampler_add(struct ghc_sampler *sampler, const struct ghc_sample *sample,
                     struct sink *out);

#endif
