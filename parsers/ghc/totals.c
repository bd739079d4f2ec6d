#include "parsers/ghc/totals.h"

#include <math.h>

#include "base/mem.h"

void ghc_totals_clear(struct ghc_totals *totals)
{
    totals->generation_count = 0;
    totals->generations_ended = false;
    totals->never_has_exit = false;
    totals->concurrent_is_sound = false;
    totals->flags = (struct ghc_flags){0};
    for (size_t i = 0; i < TOTAL_COUNT; i++)
        totals->values[i] = NAN;
}

double *ghc_totals_generation(struct ghc_totals *totals, int generation)
{
    for (; totals->generation_count <= generation; totals->generation_count++) {
        for (size_t i = 0; i < GENERATION_TOTAL_COUNT; i++)
            totals->generations[totals->generation_count][i] = NAN;
    }
    return totals->generations[generation];
}

bool ghc_totals_tell_of_gc(const struct ghc_totals *totals)
{
    for (enum ghc_total total = TOTAL_ALLOCATED; total <= TOTAL_HEAP_MIB; total++) {
        if (!isnan(totals->values[total]))
            return true;
    }
    return totals->generation_count > 0 || !isnan(totals->values[TOTAL_GC_WALL]);
}

bool ghc_value_is_possible(struct decimal value, bool is_time)
{
    double number = decimal_double(value, is_time ? 9 : 0);
    return fabs(number) <= VALUE_MAX && (is_time || (!value.negative && decimal_is_whole(value)));
}

int ghc_totals_count_generations(const struct ghc_totals *totals)
{
    int listed = totals->generation_count;
    if (listed >= 2 && totals->generations_ended)
        return listed;
    if (totals->flags.generations)
        return int_max(listed, totals->flags.generations);
    double majors = totals->values[TOTAL_MAJORS];
    if (listed == 0 || isnan(majors))
        return int_max(listed, 2);
    /* The oldest generation is the one whose collections are the major ones. */
    double last = totals->generations[listed - 1][GENERATION_COLLECTIONS];
    return last == majors || isnan(last) ? listed : int_min(listed + 1, GENERATIONS_MAX);
}

static void report_generations(const struct ghc_totals *totals, int oldest, struct run *run)
{
    const double *values = totals->values;
    run_report(run, metric_collections(GEN_ALL), values[TOTAL_COLLECTIONS]);
    run_report(run, metric_collections(oldest), values[TOTAL_MAJORS]);
    if (oldest == 1)
        run_report(run, metric_collections(0), values[TOTAL_COLLECTIONS] - values[TOTAL_MAJORS]);
    for (int generation = 0; generation < totals->generation_count; generation++) {
        const double *own = totals->generations[generation];
        run_note_generation(run, oldest);
        run_report(run, metric_collections(generation), own[GENERATION_COLLECTIONS]);
        run_report(run, metric_of(generation, Q_PAUSE, STAT_TOTAL), own[GENERATION_WALL]);
        if (own[GENERATION_COLLECTIONS] == 0)
            continue;
        run_report(run, metric_of(generation, Q_PAUSE, STAT_MEAN), own[GENERATION_PAUSE_MEAN]);
        run_report(run, metric_of(generation, Q_PAUSE, STAT_MAX), own[GENERATION_PAUSE_MAX]);
    }
}

/* Older layouts have no total, and no exit phase either. */
static double sum_of_phases(double init, double mutator, double gc, double shutdown)
{
    double sum = init + mutator + gc + (isnan(shutdown) ? 0 : shutdown);
    return round(sum * 1e9) / 1e9;
}

static void report_times(const struct ghc_totals *totals, struct run *run)
{
    const double *values = totals->values;
    bool lacks_exit = isnan(values[TOTAL_EXIT_WALL]) && !totals->never_has_exit;
    double wall = values[TOTAL_WALL];
    double cpu = values[TOTAL_CPU];
    if (isnan(wall))
        wall = sum_of_phases(values[TOTAL_INIT_WALL], values[TOTAL_MUTATOR_WALL],
                             values[TOTAL_GC_WALL], values[TOTAL_EXIT_WALL]);
    if (isnan(cpu))
        cpu = sum_of_phases(values[TOTAL_INIT_CPU], values[TOTAL_MUTATOR_CPU], values[TOTAL_GC_CPU],
                            values[TOTAL_EXIT_CPU]);
    run_put(run, (struct figure){metric_plain(Q_WALL), wall,
                                 lacks_exit && isnan(values[TOTAL_WALL]), ORIGIN_SUMMARY});
    run_put(run, (struct figure){metric_plain(Q_CPU), cpu, lacks_exit && isnan(values[TOTAL_CPU]),
                                 ORIGIN_SUMMARY});
    run_report(run, metric_plain(Q_STARTUP), values[TOTAL_INIT_WALL]);
    run_report(run, metric_plain(Q_SHUTDOWN), values[TOTAL_EXIT_WALL]);
    run_report(run, metric_total(Q_PAUSE), values[TOTAL_GC_WALL]);
    run_report(run, metric_total(Q_SYNC), values[TOTAL_SYNC_WALL]);
}

/* Where some collector threads sit a collection out, their old counters are added again. */
static void report_work(const struct ghc_totals *totals, struct run *run)
{
    const double rounding_s = 0.011;
    const double *values = totals->values;
    if (values[TOTAL_GC_CPU] > values[TOTAL_CPU] + rounding_s) {
        run_warn(run, "GC CPU time exceeds the process's own, a miscount in GHC 8.10 to 9.2.2: "
                      "gc_cpu and copied are left out; elapsed times are sound");
        column_free(&run->records.columns[Q_GC_CPU]);
        column_free(&run->records.columns[Q_COPIED]);
        return;
    }
    run_report(run, metric_total(Q_COPIED), values[TOTAL_COPIED]);
    run_report(run, metric_total(Q_GC_CPU), values[TOTAL_GC_CPU]);
    for (int generation = 0; generation < totals->generation_count; generation++) {
        run_report(run, metric_of(generation, Q_GC_CPU, STAT_TOTAL),
                   totals->generations[generation][GENERATION_CPU]);
    }
}

/* It compares two high-water marks, and so is only a lower bound. */
static void report_fragmentation(const double *values, struct run *run)
{
    enum { BLOCK_BYTES = 4096, SHORTFALL = 64 };
    double bytes = values[TOTAL_FRAGMENTATION];
    if (isnan(bytes)) {
        bytes = values[TOTAL_FRAGMENTATION_MIB] * GHC_MEGABLOCK;
    } else if (fmod(bytes, BLOCK_BYTES) != 0 && fmod(bytes * SHORTFALL, BLOCK_BYTES) == 0 &&
               bytes * SHORTFALL <= values[TOTAL_HEAP_MIB] * GHC_MEGABLOCK) {
        /* A true figure is a number of whole blocks. */
        bytes *= SHORTFALL;
        run_warn(run, "fragmentation_bytes is 64 times too small, as in GHC 8.6 to 9.0.1; "
                      "it has been corrected");
    }
    run_report_partial(run, metric_of(GEN_ALL, Q_FRAGMENTATION, STAT_MAX), bytes);
}

static void report_memory(const struct ghc_totals *totals, struct run *run)
{
    const double *values = totals->values;
    run_report(run, metric_total(Q_ALLOCATED), values[TOTAL_ALLOCATED]);
    run_report(run, metric_of(GEN_ALL, Q_HEAP, STAT_MAX), values[TOTAL_HEAP_MIB] * GHC_MEGABLOCK);
    report_fragmentation(values, run);
}

static void report_threads(const struct ghc_totals *totals, struct run *run)
{
    const double *values = totals->values;
    double capabilities =
        isnan(values[TOTAL_CAPABILITIES]) ? totals->flags.capabilities : values[TOTAL_CAPABILITIES];
    double balance = isnan(values[TOTAL_BALANCE_PERCENT])
                         ? values[TOTAL_BALANCED_COPIED] / values[TOTAL_PARALLEL_COPIED]
                         : values[TOTAL_BALANCE_PERCENT] / 100;
    if (values[TOTAL_CAPABILITIES] > 0 || capabilities > 1)
        run_report(run, metric_plain(Q_THREADS), capabilities);
    if (balance <= 1)
        run_report(run, metric_plain(Q_WORK_BALANCE), balance);
    if (totals->flags.nursery_bytes * capabilities > 0)
        run_report(run, metric_plain(Q_NURSERY), totals->flags.nursery_bytes * capabilities);
}

void ghc_warn_of_concurrent_time(struct run *run)
{
    run_warn(run, "if this is GHC 8.10.2 to 9.2.1, the nonmoving collector's duration is "
                  "really the process's CPU time; an eventlog has the true figure");
}

/* GHC prints zeros for these if there was no major collection to measure. */
static void report_majors(const struct ghc_totals *totals, int oldest, struct run *run)
{
    const double *values = totals->values;
    run_report(run, metric_of(GEN_ALL, Q_LIVE, STAT_MEAN), values[TOTAL_LIVE_MEAN]);
    run_report(run, metric_of(GEN_ALL, Q_LIVE, STAT_MAX), values[TOTAL_LIVE_MAX]);
    run_report(run, metric_of(GEN_ALL, Q_SLOP, STAT_MAX), values[TOTAL_SLOP_MAX]);
    const int owners[] = {GEN_ALL, oldest};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        run_report(run, metric_of(owners[i], Q_REMARK, STAT_TOTAL), values[TOTAL_REMARK]);
        run_report(run, metric_of(owners[i], Q_REMARK, STAT_MEAN), values[TOTAL_REMARK_MEAN]);
        run_report(run, metric_of(owners[i], Q_REMARK, STAT_MAX), values[TOTAL_REMARK_MAX]);
    }
    run_report(run, metric_of(oldest, Q_DURATION, STAT_TOTAL), values[TOTAL_CONCURRENT]);
    run_report(run, metric_of(oldest, Q_DURATION, STAT_MEAN), values[TOTAL_CONCURRENT_MEAN]);
    run_report(run, metric_of(oldest, Q_DURATION, STAT_MAX), values[TOTAL_CONCURRENT_MAX]);
    if (values[TOTAL_CONCURRENT] > 0 && !totals->concurrent_is_sound)
        ghc_warn_of_concurrent_time(run);
}

/* Totals are printed with fewer digits than single pauses, and can be rounded to less than one. */
static void doubt_rounded_totals(struct run *run)
{
    for (size_t i = 0; i < run->totals.count; i++) {
        struct figure *total = &run->totals.items[i];
        struct metric metric = total->metric;
        const struct figure *count =
            figures_find(&run->totals, metric_collections(metric.generation));
        if (metric.quantity != Q_PAUSE || metric.statistic != STAT_TOTAL || total->value > 0 ||
            (count && count->value == 0))
            continue;
        total->partial = true;
        for (size_t each = 0; each < run->totals.count; each++) {
            const struct figure *longest = &run->totals.items[each];
            if (longest->metric.quantity == Q_PAUSE && longest->metric.statistic == STAT_MAX &&
                (metric.generation == GEN_ALL || longest->metric.generation == metric.generation))
                total->value = fmax(total->value, longest->value);
        }
    }
}

void ghc_totals_report(const struct ghc_totals *totals, struct run *run)
{
    int oldest = int_max(ghc_totals_count_generations(totals), run->generation_count) - 1;
    double majors = totals->values[TOTAL_MAJORS];
    if (isnan(majors) && oldest < totals->generation_count)
        majors = totals->generations[oldest][GENERATION_COLLECTIONS];
    report_generations(totals, oldest, run);
    report_times(totals, run);
    report_work(totals, run);
    report_memory(totals, run);
    report_threads(totals, run);
    doubt_rounded_totals(run);
    if (majors != 0)
        report_majors(totals, oldest, run);
}
