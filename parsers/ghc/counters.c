#include "parsers/ghc/counters.h"

#include <math.h>
#include <stdlib.h>

#include "parsers/ghc/totals.h"

/* gcdetails_sync_elapsed_ns is not among them: without -threaded it is a raw clock reading. */
static const struct {
    const char *name;
    bool is_time;
} counters[COUNTER_COUNT] = {
    [COUNTER_GCS] = {"gcs", false},
    [COUNTER_MAJORS] = {"major_gcs", false},
    [COUNTER_ALLOCATED] = {"allocated_bytes", false},
    [COUNTER_COPIED] = {"copied_bytes", false},
    [COUNTER_LIVE_SUM] = {"cumulative_live_bytes", false},
    [COUNTER_GC_CPU] = {"gc_cpu", true},
    [COUNTER_GC_WALL] = {"gc_elapsed", true},
    [COUNTER_SYNC] = {"gc_sync_elapsed", true},
    [COUNTER_CPU] = {"cpu", true},
    [COUNTER_WALL] = {"elapsed", true},
    [COUNTER_STARTUP] = {"init_elapsed", true},
    [COUNTER_REMARK] = {"nonmoving_gc_sync_elapsed", true},
    [COUNTER_CONCURRENT] = {"nonmoving_gc_elapsed", true},
    [COUNTER_LIVE_MAX] = {"max_live_bytes", false},
    [COUNTER_SLOP_MAX] = {"max_slop_bytes", false},
    [COUNTER_HEAP_MAX] = {"max_mem_in_use_bytes", false},
    [COUNTER_REMARK_MAX] = {"nonmoving_gc_sync_max_elapsed", true},
    [COUNTER_CONCURRENT_MAX] = {"nonmoving_gc_max_elapsed", true},
    [COUNTER_GENERATION] = {"gcdetails_gen", false},
    [COUNTER_HEAP] = {"gcdetails_mem_in_use_bytes", false},
    [COUNTER_FRAGMENTATION] = {"gcdetails_block_fragmentation_bytes", false},
};

bool ghc_counter_find(struct text name, bool is_time, enum ghc_counter *counter)
{
    for (*counter = 0; *counter < COUNTER_COUNT; ++*counter) {
        if (counters[*counter].is_time == is_time && text_equals(name, counters[*counter].name))
            return true;
    }
    return false;
}

/* In base units; NaN if the sample lacks it. */
static double value_of(const struct ghc_sample *sample, enum ghc_counter counter)
{
    if (!ghc_sample_has(sample, counter))
        return NAN;
    return (double)sample->values[counter] / (counters[counter].is_time ? 1e9 : 1);
}

static void put(struct run *run, struct metric metric, double value)
{
    run_put(run, (struct figure){metric, value, false, ORIGIN_SAMPLE});
}

/* A counter that this sample lacks must not make the next interval's rise a double one. */
static void count(struct run *run, struct metric metric, double cumulative)
{
    if (cumulative >= 0)
        run_report_counter(run, metric, cumulative);
    else if (intervals_find(&run->intervals, metric))
        intervals_set_counter(&run->intervals, metric, NAN);
}

/* There are more generations than was thought: majors move up, and the rest cannot be split. */
static void raise_oldest(struct ghc_sampler *sampler, int oldest, struct intervals *intervals)
{
    size_t kept = 0;
    for (size_t i = 0; i < intervals->series_count; i++) {
        struct interval_series series = intervals->series[i];
        if (series.metric.generation == sampler->oldest)
            series.metric.generation = oldest;
        if (series.metric.generation == GEN_ALL || series.metric.generation == oldest)
            intervals->series[kept++] = series;
        else
            free(series.values);
    }
    intervals->series_count = kept;
    sampler->oldest = oldest;
}

static void report_counters(const struct ghc_sample *sample, int oldest, struct run *run)
{
    double collections = value_of(sample, COUNTER_GCS);
    double majors = value_of(sample, COUNTER_MAJORS);
    count(run, metric_collections(GEN_ALL), collections);
    if (oldest == 1)
        count(run, metric_collections(0), collections - majors);
    count(run, metric_collections(oldest), majors);
    count(run, metric_total(Q_PAUSE), value_of(sample, COUNTER_GC_WALL));
    count(run, metric_total(Q_GC_CPU), value_of(sample, COUNTER_GC_CPU));
    count(run, metric_total(Q_SYNC), value_of(sample, COUNTER_SYNC));
    count(run, metric_total(Q_ALLOCATED), value_of(sample, COUNTER_ALLOCATED));
    count(run, metric_total(Q_COPIED), value_of(sample, COUNTER_COPIED));
    put(run, metric_plain(Q_WALL), value_of(sample, COUNTER_WALL));
    put(run, metric_plain(Q_CPU), value_of(sample, COUNTER_CPU));
    put(run, metric_plain(Q_STARTUP), value_of(sample, COUNTER_STARTUP));
    if (collections != 0)
        put(run, metric_of(GEN_ALL, Q_HEAP, STAT_MAX), value_of(sample, COUNTER_HEAP_MAX));
    if (majors != 0) {
        put(run, metric_of(GEN_ALL, Q_LIVE, STAT_MEAN),
            value_of(sample, COUNTER_LIVE_SUM) / majors);
        put(run, metric_of(GEN_ALL, Q_LIVE, STAT_MAX), value_of(sample, COUNTER_LIVE_MAX));
        put(run, metric_of(GEN_ALL, Q_SLOP, STAT_MAX), value_of(sample, COUNTER_SLOP_MAX));
    }
    if (value_of(sample, COUNTER_CONCURRENT) > 0) {
        count(run, metric_total(Q_REMARK), value_of(sample, COUNTER_REMARK));
        put(run, metric_of(GEN_ALL, Q_REMARK, STAT_MAX), value_of(sample, COUNTER_REMARK_MAX));
        put(run, metric_of(oldest, Q_DURATION, STAT_TOTAL), value_of(sample, COUNTER_CONCURRENT));
        put(run, metric_of(oldest, Q_DURATION, STAT_MAX), value_of(sample, COUNTER_CONCURRENT_MAX));
        ghc_warn_of_concurrent_time(run);
    }
}

static double rise_of(const struct ghc_sampler *sampler, const struct ghc_sample *sample,
                      enum ghc_counter counter)
{
    return value_of(sample, counter) -
           (sampler->previous.known ? value_of(&sampler->previous, counter) : 0);
}

static void set_level(struct run *run, enum quantity quantity, enum statistic statistic,
                      double value)
{
    if (value >= 0)
        intervals_set(&run->intervals, metric_of(GEN_ALL, quantity, statistic), value);
}

static void report_levels(struct ghc_sampler *sampler, const struct ghc_sample *sample,
                          struct run *run)
{
    double majors = rise_of(sampler, sample, COUNTER_MAJORS);
    if (majors > 0)
        set_level(run, Q_LIVE, STAT_MEAN, rise_of(sampler, sample, COUNTER_LIVE_SUM) / majors);
    /* Without a new collection the details are a repeat, or before the first one, zeros. */
    if (rise_of(sampler, sample, COUNTER_GCS) != 0) {
        double fragmentation = value_of(sample, COUNTER_FRAGMENTATION);
        set_level(run, Q_HEAP, STAT_MAX, value_of(sample, COUNTER_HEAP));
        set_level(run, Q_FRAGMENTATION, STAT_MAX, fragmentation);
        sampler->fragmentation_max = fmax(sampler->fragmentation_max, fragmentation);
    }
    run_put(run, (struct figure){metric_of(GEN_ALL, Q_FRAGMENTATION, STAT_MAX),
                                 sampler->fragmentation_max, true, ORIGIN_SAMPLE});
}

static bool has_restarted(const struct ghc_sampler *sampler, const struct ghc_sample *sample)
{
    return rise_of(sampler, sample, COUNTER_GCS) < 0 ||
           rise_of(sampler, sample, COUNTER_WALL) < 0 ||
           rise_of(sampler, sample, COUNTER_GC_WALL) < 0 ||
           rise_of(sampler, sample, COUNTER_ALLOCATED) < 0;
}

static bool tells_of_gc(const struct ghc_sample *sample, struct sink *out)
{
    if (!ghc_sample_has(sample, COUNTER_GCS) && !ghc_sample_has(sample, COUNTER_GC_WALL))
        return false;
    for (enum ghc_counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (value_of(sample, counter) > 0)
            return true;
    }
    sink_explain_empty(out, "no GC data: GHC's counters are all zero; run with +RTS -T");
    return false;
}

void ghc_sampler_add(struct ghc_sampler *sampler, const struct ghc_sample *sample, struct sink *out)
{
    if (!tells_of_gc(sample, out))
        return;
    double generation = value_of(sample, COUNTER_GENERATION);
    if (generation >= GENERATIONS_MAX) {
        sink_damage(out, "expected a generation below %d, found %.0f", GENERATIONS_MAX, generation);
        return;
    }
    if (!sampler->previous.known || has_restarted(sampler, sample)) {
        sink_end_run(out);
        /* With -G1, a collection of generation 0 is a major one. */
        bool single = generation == 0 && value_of(sample, COUNTER_MAJORS) > 0 &&
                      value_of(sample, COUNTER_MAJORS) == value_of(sample, COUNTER_GCS);
        *sampler = (struct ghc_sampler){.oldest = single ? 0 : 1, .fragmentation_max = NAN};
    } else if (rise_of(sampler, sample, COUNTER_WALL) == 0 &&
               rise_of(sampler, sample, COUNTER_GCS) == 0) {
        return;
    }
    struct run *run = sink_run(out);
    /* If the latest collection was no major one, there is an older generation still. */
    if (rise_of(sampler, sample, COUNTER_GCS) > 0 && rise_of(sampler, sample, COUNTER_MAJORS) == 0)
        generation++;
    if (generation > sampler->oldest && generation < GENERATIONS_MAX)
        raise_oldest(sampler, (int)generation, &run->intervals);
    bool timed = ghc_sample_has(sample, COUNTER_WALL);
    if (timed) {
        run->clock.kind = CLOCK_ELAPSED;
        run->begin_ns = 0;
    }
    intervals_add(&run->intervals, timed ? (int64_t)sample->values[COUNTER_WALL] : TIME_NONE);
    /* Totals are all of one moment, so that their quotients are right. */
    figures_drop_origin(&run->totals, ORIGIN_SAMPLE);
    report_counters(sample, sampler->oldest, run);
    report_levels(sampler, sample, run);
    sampler->previous = *sample;
}
