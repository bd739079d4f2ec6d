/* Findings about a heap that is too full, or too empty. */
#include <math.h>

#include "analysis/findings/diagnosis.h"

struct marks_seen {
    size_t count;
    const struct mark *first;
};

static struct marks_seen marks_of(const struct run *run, enum mark_kind kind)
{
    struct marks_seen seen = {0};
    for (size_t i = 0; i < run->mark_count; i++) {
        if (run->marks[i].kind == kind && seen.count++ == 0)
            seen.first = &run->marks[i];
    }
    return seen;
}

static struct label format_times(size_t count)
{
    return count == 1 ? label_printf("once") : format_plural((double)count, "time");
}

void find_near_oom(struct diagnosis *diagnosis)
{
    const struct run *run = diagnosis->run;
    struct marks_seen failures = marks_of(run, MARK_OUT_OF_MEMORY);
    struct marks_seen pressure = marks_of(run, MARK_PRESSURE);
    double last_resorts = diagnosis_figure(diagnosis, metric_plain(Q_OOM_COLLECTIONS));
    double limit = diagnosis_figure(diagnosis, metric_plain(Q_HEAP_LIMIT));
    double live = NAN;
    if (limit > 0 && !run->pooled_count) {
        /* What a minor collection leaves includes the garbage of the older generations. */
        int generation = run->records.count ? diagnosis->oldest : GEN_ALL;
        live = diagnosis_figure(diagnosis, metric_of(generation, Q_LIVE, STAT_MAX));
    }
    if (!failures.count && !pressure.count && !(last_resorts > 0) && !(live >= 0.9 * limit))
        return;

    const struct mark *mark = failures.count ? failures.first : pressure.first;
    const struct summary *rows =
        analysis_summary(diagnosis->analysis, Q_LIVE, diagnosis->oldest, DEPTH_SUMS);
    size_t row = mark ? diagnosis_row_near(diagnosis, mark) : rows ? rows->max_row : NO_ROW;
    struct buf *message = diagnosis_report(diagnosis, FINDING_NEAR_OOM, Q_LIVE, row);
    if (failures.count)
        buf_printf(message, "The heap ran out of memory %s.", format_times(failures.count).text);
    else if (pressure.count)
        buf_printf(message, "The heap met its limit %s.", format_times(pressure.count).text);
    else if (last_resorts > 0)
        buf_printf(message, "It took %s to find room in the heap.",
                   format_plural(last_resorts, "last-resort collection").text);
    else
        buf_puts(message, "The heap is nearly full.");
    if (live > 0) {
        if (run->records.count)
            buf_printf(message, " After %s, live",
                       diagnosis_collections(diagnosis, diagnosis->oldest).text);
        else
            buf_puts(message, " Live");
        buf_printf(message, " data reached %s of the %s allowed.",
                   format_value(live, UNIT_BYTES).text, format_value(limit, UNIT_BYTES).text);
    }
    /* One huge request can fail in a heap that is nearly empty. */
    diagnosis_note(diagnosis, TRAIT_HEAP_FULL, !(live < limit / 2));
}

/* The longest unbroken series of collections that pass some test. Starts zeroed. */
struct streak {
    size_t length;
    size_t start;
    size_t best_length;
    size_t best_start;
};

static void streak_step(struct streak *streak, size_t index, bool passes)
{
    if (streak->length == 0)
        streak->start = index;
    streak->length = passes ? streak->length + 1 : 0;
    if (streak->length > streak->best_length) {
        streak->best_length = streak->length;
        streak->best_start = streak->start;
    }
}

/*
 * Julia always sets its target 5%, or about 5.5 MiB, above the heap. Once the heap is over its
 * limit, that is all the room it gives, and every sweep is a full one.
 */
static bool leaves_no_room(double heap, double target, bool is_major)
{
    return target > 0 &&
           (heap >= 0.98 * target || (is_major && target - heap <= fmax(0.055 * heap, 6 * MIB)));
}

void find_thrashing(struct diagnosis *diagnosis)
{
    enum { FEWEST = 5 };
    const struct run *run = diagnosis->run;
    const struct records *records = &run->records;
    if (run->pooled_count > 1 || !records_have(records, Q_HEAP_TARGET))
        return;
    struct streak streak = {0};
    double heaps[RECORDS_BLOCK];
    double targets[RECORDS_BLOCK];
    for (struct rows block = {0}; diagnosis_next_block(diagnosis, &block);) {
        records_read(records, Q_HEAP, block, heaps);
        records_read(records, Q_HEAP_TARGET, block, targets);
        for (size_t i = 0, row = block.first; i < block.count; i++, row++)
            streak_step(&streak, row,
                        leaves_no_room(heaps[i], targets[i], run_row_is_major(run, row)));
    }
    if (streak.best_length < FEWEST)
        return;
    size_t last = streak.best_start + streak.best_length - 1;
    diagnosis->traits |= TRAIT_HEAP_FULL;
    diagnosis->heap_needed = 2 * diagnosis_figure(diagnosis, metric_max(Q_HEAP));
    buf_printf(
        diagnosis_report(diagnosis, FINDING_THRASHING, Q_HEAP, streak.best_start),
        "%s collections in a row left almost no room before the next. The last, %s, left %s in "
        "use with a target of %s.",
        format_count((double)streak.best_length).text, diagnosis_place(diagnosis, last).text,
        format_value(records_value(records, Q_HEAP, last), UNIT_BYTES).text,
        format_value(records_value(records, Q_HEAP_TARGET, last), UNIT_BYTES).text);
}

#define LEAST_WASTE (16 * MIB)

/*
 * Unused heap includes the space that is kept for the next collection, and after a peak a runtime
 * may give memory back by degrees. It is stuck if it dwarfs what is in use, and does not shrink.
 */
struct waste {
    double nursery;
    struct streak streak;
    double at_start;
    double least; /* of the current streak, with the most live data */
    double most_live;
    double best_least;
    double best_live;
};

static void waste_step(struct waste *waste, size_t index, double unused, double live)
{
    if (isnan(unused) || isnan(live))
        return;
    struct streak *streak = &waste->streak;
    if (streak->length == 0 || unused < 0.75 * waste->at_start) {
        streak->length = 0;
        waste->at_start = waste->least = unused;
        waste->most_live = live;
    }
    waste->least = fmin(waste->least, unused);
    waste->most_live = fmax(waste->most_live, live);
    streak_step(streak, index, unused >= LEAST_WASTE && unused >= 4 * (live + waste->nursery));
    if (streak->length > 0 && streak->start == streak->best_start) {
        waste->best_least = waste->least;
        waste->best_live = waste->most_live;
    }
}

static void waste_in_records(struct diagnosis *diagnosis, struct waste *waste)
{
    double unused[RECORDS_BLOCK];
    double live[RECORDS_BLOCK];
    for (struct rows block = {0}; diagnosis_next_block(diagnosis, &block);) {
        records_read(&diagnosis->run->records, Q_FRAGMENTATION, block, unused);
        records_read(&diagnosis->run->records, Q_LIVE, block, live);
        for (size_t i = 0; i < block.count; i++) {
            if (run_row_is_major(diagnosis->run, block.first + i))
                waste_step(waste, block.first + i, unused[i], live[i]);
        }
    }
}

static void waste_in_intervals(const struct intervals *intervals, struct waste *waste)
{
    const double *unused = intervals_find(intervals, metric_of(GEN_ALL, Q_FRAGMENTATION, STAT_MAX));
    const double *live = intervals_find(intervals, metric_of(GEN_ALL, Q_LIVE, STAT_MEAN));
    for (size_t i = 0; unused && live && i < intervals->count; i++)
        waste_step(waste, i, unused[i], live[i]);
}

/* A summary's figure is what was lost at the peak, without the space that is kept for reuse. */
static void find_waste_at_peak(struct diagnosis *diagnosis, double lost)
{
    double heap = diagnosis_figure(diagnosis, metric_of(GEN_ALL, Q_HEAP, STAT_MAX));
    if (lost >= heap / 2 && lost <= heap) {
        buf_printf(diagnosis_report(diagnosis, FINDING_FRAGMENTATION, Q_FRAGMENTATION, NO_ROW),
                   "Fragmentation wasted %s of the %s that the heap took at its peak.",
                   format_value(lost, UNIT_BYTES).text, format_value(heap, UNIT_BYTES).text);
    }
}

void find_fragmentation(struct diagnosis *diagnosis)
{
    enum { FEWEST = 5 };
    const struct run *run = diagnosis->run;
    bool in_records = records_have(&run->records, Q_FRAGMENTATION);
    double most = diagnosis_figure(diagnosis, metric_of(GEN_ALL, Q_FRAGMENTATION, STAT_MAX));
    if (run->pooled_count > 1 || !(most >= LEAST_WASTE))
        return;
    if (!in_records && run->intervals.count == 0) {
        find_waste_at_peak(diagnosis, most);
        return;
    }
    struct waste waste = {.nursery = fmax(diagnosis_nursery(diagnosis), 0)};
    if (in_records)
        waste_in_records(diagnosis, &waste);
    else
        waste_in_intervals(&run->intervals, &waste);
    if (waste.streak.best_length < FEWEST)
        return;
    buf_printf(diagnosis_report(diagnosis, FINDING_FRAGMENTATION, Q_FRAGMENTATION,
                                in_records ? waste.streak.best_start : NO_ROW),
               "The heap held on to %s that it did not use, for %s %s in a row, with at most %s "
               "live.",
               format_value(waste.best_least, UNIT_BYTES).text,
               format_count((double)waste.streak.best_length).text,
               in_records ? diagnosis_collections(diagnosis, diagnosis->oldest).text : "samples",
               format_value(waste.best_live, UNIT_BYTES).text);
}
