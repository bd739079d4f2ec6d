/* Findings about where the time goes. */
#include <math.h>

#include "analysis/findings/inquiry.h"

/* A share of the run that is worth winning back, and a time too short to bother with. */
#define HEAVY_SHARE 0.10
#define NEGLIGIBLE_S 0.1

/* Of the objects that collections examine. */
#define FREES_MUCH 0.25
#define FREES_LITTLE 0.10

/* The share of the examined objects that were freed. */
static double yield_of(struct inquiry *inquiry, int generation)
{
    bool includes_exits = generation == inquiry->oldest || generation == GEN_ALL;
    double yield = inquiry_total(inquiry, generation, Q_COLLECTED) /
                   inquiry_total(inquiry, generation, Q_EXAMINED);
    return yield <= 1 && !(inquiry->exits_hidden && includes_exits) ? yield : NAN;
}

/* As recorded; or else Python's lowest default. */
static double young_threshold(const struct inquiry *inquiry)
{
    return inquiry->run->young_threshold > 0 ? inquiry->run->young_threshold : 700;
}

/*
 * Python makes a major collection after a dozen middle ones, but puts it off until the objects that
 * were promoted since the last are a fifth of the heap. So where major ones are rarer than that,
 * the heap is five times what was promoted. Otherwise it is smaller, and twice is assumed.
 */
static double likely_yield_of_majors(struct inquiry *inquiry)
{
    int oldest = inquiry->oldest;
    double promoted = young_threshold(inquiry) * inquiry_total(inquiry, GEN_ALL, Q_COLLECTIONS);
    for (int younger = 0; younger < oldest; younger++)
        promoted -= inquiry_total(inquiry, younger, Q_COLLECTED);
    double majors = inquiry_total(inquiry, oldest, Q_COLLECTIONS);
    bool are_put_off = inquiry_total(inquiry, oldest - 1, Q_COLLECTIONS) > 13 * (majors + 1);
    return inquiry_total(inquiry, oldest, Q_COLLECTED) /
           (fmax(promoted, 1) * (are_put_off ? 5 : 2));
}

/* Where the objects examined were not counted, they are reckoned from the threshold. */
static double likely_yield_of(struct inquiry *inquiry, int generation)
{
    double yield = yield_of(inquiry, generation);
    if (!isnan(yield))
        return yield;
    if (generation == inquiry->oldest && generation > 0)
        return inquiry->exits_hidden || generation < 2 ? NAN : likely_yield_of_majors(inquiry);
    return inquiry_total(inquiry, generation, Q_COLLECTED) /
           (young_threshold(inquiry) * inquiry_total(inquiry, generation, Q_COLLECTIONS));
}

/* GEN_ALL if the input does not tell generations apart. */
static int costliest_generation(struct inquiry *inquiry)
{
    int costliest = GEN_ALL;
    double most_s = 0;
    for (int generation = 0; generation <= inquiry->oldest; generation++) {
        double paused_s = inquiry_total(inquiry, generation, Q_PAUSE);
        if (paused_s > most_s) {
            most_s = paused_s;
            costliest = generation;
        }
    }
    return costliest;
}

static size_t worst_row(struct inquiry *inquiry, enum quantity quantity, int generation)
{
    const struct summary *summary =
        analysis_summary(inquiry->analysis, quantity, generation, DEPTH_SUMS);
    if (!summary)
        return NO_ROW;
    return summary->max_row < inquiry->exit_row
               ? summary->max_row
               : inquiry_excess(inquiry, quantity, generation, 0).worst_row;
}

void find_slow_sync(struct inquiry *inquiry)
{
    double sync_s = inquiry_figure(inquiry, metric_total(Q_SYNC));
    double paused_s = inquiry_figure(inquiry, metric_total(Q_PAUSE));
    double share =
        inquiry_figure(inquiry, metric_plain(Q_STALL_SHARE)) * sync_s / (sync_s + paused_s);
    if (!(share >= HEAVY_SHARE && sync_s >= NEGLIGIBLE_S && sync_s >= paused_s / 2))
        return;
    inquiry_note(inquiry, TRAIT_SYNC_DOMINATES, sync_s > paused_s);
    struct buf *message =
        inquiry_report(inquiry, FINDING_SLOW_SYNC, Q_SYNC, worst_row(inquiry, Q_SYNC, GEN_ALL));
    buf_printf(message, "Threads are slow to stop: waiting for the last one takes %s of the run",
               format_share(share).text);
    double mean_s = inquiry_figure(inquiry, metric_of(GEN_ALL, Q_SYNC, STAT_MEAN));
    double max_s = inquiry_figure(inquiry, metric_of(GEN_ALL, Q_SYNC, STAT_MAX));
    if (mean_s > 0)
        buf_printf(message, ", %s a collection", format_value(mean_s, UNIT_SECONDS).text);
    if (max_s > 0)
        buf_printf(message, " and %s at worst", format_value(max_s, UNIT_SECONDS).text);
    buf_putc(message, '.');
}

/* Inputs that do not name the collector show it by middle collections without any young ones. */
static bool is_incremental(struct inquiry *inquiry)
{
    enum { FEWEST = 10 };
    return inquiry->run->collects_in_increments ||
           (inquiry->oldest == 2 && inquiry_total(inquiry, 1, Q_COLLECTIONS) >=
                                        FEWEST + inquiry_total(inquiry, 0, Q_COLLECTIONS));
}

/* Threads that have nothing to do spin, so the collector's CPU time is many times its pauses. */
static bool has_idle_threads(struct inquiry *inquiry)
{
    return inquiry_figure(inquiry, metric_plain(Q_WORK_BALANCE)) < 0.2 &&
           inquiry_total(inquiry, GEN_ALL, Q_GC_CPU) >
               1.5 * inquiry_total(inquiry, GEN_ALL, Q_PAUSE);
}

/* With a middle generation, it takes at least one of its collections to set off a major one. */
static bool are_majors_requested(struct inquiry *inquiry)
{
    enum { FEWEST = 10 };
    double majors = inquiry_total(inquiry, inquiry->oldest, Q_COLLECTIONS);
    if (inquiry->exits_hidden)
        majors -= (double)inquiry->run->pooled_count * inquiry->habits->exit_collections;
    bool has_none_of_its_own =
        inquiry->run->collects_whole_heap || inquiry->run->collects_in_increments;
    return inquiry->oldest >= 2 && !inquiry->run->generations_guessed && majors >= FEWEST &&
           (has_none_of_its_own ||
            majors > inquiry_total(inquiry, inquiry->oldest - 1, Q_COLLECTIONS));
}

void note_costs(struct inquiry *inquiry)
{
    int costliest = costliest_generation(inquiry);
    double allocated = inquiry_total(inquiry, GEN_ALL, Q_ALLOCATED);
    double nursery = inquiry_nursery(inquiry) / inquiry_threads(inquiry);
    double young_objects =
        inquiry_total(inquiry, 0, Q_EXAMINED) / inquiry_total(inquiry, 0, Q_COLLECTIONS);
    if (isnan(young_objects))
        young_objects = inquiry->run->young_threshold;
    inquiry_note(inquiry, TRAIT_WHOLE_HEAP, inquiry->run->collects_whole_heap);
    inquiry_note(inquiry, TRAIT_INCREMENTAL, is_incremental(inquiry));
    inquiry_note(inquiry, TRAIT_IDLE_THREADS, has_idle_threads(inquiry));
    inquiry_note(inquiry, TRAIT_MAJORS_DOMINATE, costliest > 0 && costliest == inquiry->oldest);
    inquiry_note(inquiry, TRAIT_MAJORS_REQUESTED, are_majors_requested(inquiry));
    inquiry_note(inquiry, TRAIT_COSTLY_FREE_MUCH,
                 likely_yield_of(inquiry, costliest) >= FREES_MUCH);
    inquiry_note(inquiry, TRAIT_MAJORS_KEEP_MOST,
                 likely_yield_of(inquiry, inquiry->oldest) < FREES_MUCH);
    inquiry_note(inquiry, TRAIT_LARGE_LIVE,
                 inquiry_figure(inquiry, metric_of(GEN_ALL, Q_LIVE, STAT_MAX)) >= 32 * MIB);
    inquiry_note(inquiry, TRAIT_LARGE_NURSERY, nursery >= 24 * MIB || young_objects >= 20000);
    inquiry_note(inquiry, TRAIT_LITTLE_ALLOCATED, allocated < MIB);
    inquiry_note(inquiry, TRAIT_CONCURRENT, inquiry_figure(inquiry, metric_total(Q_REMARK)) > 0);
}

/* What the shutdown's collections took; in a pool, the most that they can have taken. */
static double exit_pauses_s(struct inquiry *inquiry)
{
    if (!inquiry->exits_hidden) {
        return fmax(inquiry_figure(inquiry, metric_total(Q_PAUSE)) -
                        inquiry_total(inquiry, GEN_ALL, Q_PAUSE),
                    0);
    }
    const struct summary *majors =
        analysis_summary(inquiry->analysis, Q_PAUSE, inquiry->oldest, DEPTH_SUMS);
    return majors ? fmin(majors->total, majors->max * (double)inquiry->run->pooled_count) : 0;
}

/* A span says nothing of the time before and after it: a short one may be only the start-up. */
static bool is_long_enough(struct inquiry *inquiry, double wall_s)
{
    double count = inquiry_total(inquiry, GEN_ALL, Q_COLLECTIONS);
    if (analysis_wall_is_span(inquiry->analysis))
        return wall_s >= 1 && count >= 10;
    return !(count < 3) && !(inquiry_figure(inquiry, metric_plain(Q_COMPILE_SHARE)) >= 0.5);
}

static void explain_cost(struct inquiry *inquiry, int costliest, struct buf *message)
{
    double yield = yield_of(inquiry, costliest);
    double allocated = inquiry_total(inquiry, GEN_ALL, Q_ALLOCATED);
    double copied = inquiry_total(inquiry, GEN_ALL, Q_COPIED);
    if (has_idle_threads(inquiry)) {
        buf_printf(message,
                   " The collector's threads mostly wait for each other: the work balance is %s",
                   format_share(inquiry_figure(inquiry, metric_plain(Q_WORK_BALANCE))).text);
        double cpu_share = inquiry_total(inquiry, GEN_ALL, Q_GC_CPU) /
                           inquiry_figure(inquiry, metric_plain(Q_CPU));
        if (cpu_share <= 1)
            buf_printf(message, ", and they use %s of all CPU time", format_share(cpu_share).text);
        buf_putc(message, '.');
    } else if (yield >= 0) {
        buf_printf(message, " They free %s of the objects they examine.",
                   yield > 0 ? format_share(yield).text : "none");
    } else if (copied > 0 && allocated > 0) {
        buf_printf(message, " The collector copied %s for %s allocated.",
                   format_value(copied, UNIT_BYTES).text, format_value(allocated, UNIT_BYTES).text);
    } else if (allocated == 0) {
        buf_puts(message, " The program allocated nothing.");
    } else if (allocated > 0) {
        buf_printf(message, " The program allocated %s%s.", allocated < MIB ? "only " : "",
                   format_value(allocated, UNIT_BYTES).text);
    }
}

/* The share of major collections with the minor ones that follow, if those cost more; else 0. */
static double part_around_majors(struct inquiry *inquiry)
{
    double after_s = 0;
    for (struct rows block = {0}; inquiry_next_block(inquiry, &block);) {
        for (size_t row = block.first; row < block.first + block.count; row++) {
            if (inquiry_follows_major(inquiry, row))
                after_s += records_value(&inquiry->run->records, Q_PAUSE, row);
        }
    }
    double majors_s = inquiry_total(inquiry, inquiry->oldest, Q_PAUSE);
    if (!(after_s > majors_s))
        return 0;
    return fmin((majors_s + after_s) / inquiry_total(inquiry, GEN_ALL, Q_PAUSE), 1);
}

static void report_heavy(struct inquiry *inquiry, double share, bool exit_matters)
{
    int costliest = costliest_generation(inquiry);
    double part =
        inquiry_total(inquiry, costliest, Q_PAUSE) / inquiry_total(inquiry, GEN_ALL, Q_PAUSE);
    struct buf *message =
        inquiry_report(inquiry, FINDING_GC_HEAVY, Q_PAUSE, worst_row(inquiry, Q_PAUSE, costliest));
    buf_printf(message, "Collecting takes %s of the %s%s", format_share(share).text,
               analysis_wall_is_span(inquiry->analysis) ? "span" : "run",
               exit_matters ? " before exit" : "");
    double around = costliest == inquiry->oldest ? 0 : part_around_majors(inquiry);
    if (around > 1.0 / 3) {
        buf_printf(message, ", %s of that in or right after %s", format_share(around).text,
                   inquiry_collections(inquiry, inquiry->oldest).text);
        costliest = GEN_ALL;
    } else if (costliest != GEN_ALL && inquiry->oldest > 0 && part <= 1) {
        buf_printf(message, ", %s of that in %s", format_share(part).text,
                   inquiry_collections(inquiry, costliest).text);
    } else {
        costliest = GEN_ALL;
    }
    buf_putc(message, '.');
    explain_cost(inquiry, costliest, message);
}

void find_gc_heavy(struct inquiry *inquiry)
{
    struct value whole = analysis_value(inquiry->analysis, metric_plain(Q_GC_SHARE));
    if (!inquiry_can_rely_on(inquiry, whole))
        return;
    double wall_s = inquiry_figure(inquiry, metric_plain(Q_WALL));
    double exit_s = exit_pauses_s(inquiry);
    double paused_s = whole.number * wall_s - exit_s;
    double share = paused_s / (wall_s - exit_s);
    bool long_enough = is_long_enough(inquiry, wall_s - exit_s);
    if (!(share >= HEAVY_SHARE)) {
        inquiry->checked |= long_enough && wall_s >= NEGLIGIBLE_S;
    } else if (!long_enough || paused_s < NEGLIGIBLE_S) {
        inquiry->doubtful = true;
    } else if (inquiry->warm_up_rows) {
        inquiry->excused = true;
    } else if (inquiry->exits_hidden || whole.number - share < 0.005) {
        report_heavy(inquiry, whole.number, false);
    } else {
        report_heavy(inquiry, share, true);
    }
}

/* The longest of the generation's collections that freed no more than their mean, or NO_ROW. */
static size_t futile_row(struct inquiry *inquiry, int generation, double mean_collected)
{
    const struct records *records = &inquiry->run->records;
    size_t found = NO_ROW;
    double longest = 0;
    double collected[RECORDS_BLOCK];
    double pauses[RECORDS_BLOCK];
    for (struct rows block = {0}; inquiry_next_block(inquiry, &block);) {
        if (!inquiry_may_reach(inquiry, Q_PAUSE, generation, block,
                               quantity_from_raw(Q_PAUSE, longest)))
            continue;
        records_read(records, Q_COLLECTED, block, collected);
        records_read(records, Q_PAUSE, block, pauses);
        for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
            if (pauses[i] > longest && collected[i] <= mean_collected &&
                (generation == GEN_ALL || records->generations[row] == generation)) {
                longest = pauses[i];
                found = row;
            }
        }
    }
    return found;
}

static void report_futile(struct inquiry *inquiry, int generation, double count)
{
    double yield = yield_of(inquiry, generation);
    double collected = inquiry_total(inquiry, generation, Q_COLLECTED);
    struct buf *message =
        inquiry_report(inquiry, FINDING_FUTILE, isnan(yield) ? Q_COLLECTED : Q_EFFICIENCY,
                       futile_row(inquiry, generation, collected / count));
    buf_printf(message, "%s %s freed ", format_count(count).text,
               inquiry_collections(inquiry, generation).text);
    if (collected == 0) {
        buf_puts(message, "nothing.");
        return;
    }
    if (isnan(yield))
        buf_printf(message, "only %s in all.", format_plural(collected, "object").text);
    else
        buf_printf(message, "%s of the objects they examined.", format_share(yield).text);
    const struct summary *rows =
        analysis_summary(inquiry->analysis, Q_COLLECTED, generation, DEPTH_SUMS);
    if (!rows || (double)rows->count != count)
        return;
    double idle = 1 - (double)inquiry_excess(inquiry, Q_COLLECTED, generation, 0).count / count;
    if (idle > 0.99)
        buf_puts(message, " Nearly all of them freed nothing.");
    else if (idle >= 0.5)
        buf_printf(message, " %s of them freed nothing.", format_share(idle).text);
}

void find_futile_collections(struct inquiry *inquiry)
{
    enum { FEWEST = 100 };
    int youngest = inquiry->oldest == GEN_ALL ? GEN_ALL : 0;
    while (youngest + 1 < inquiry->oldest && inquiry_total(inquiry, youngest, Q_COLLECTIONS) == 0)
        youngest++;
    double count = inquiry_total(inquiry, youngest, Q_COLLECTIONS);
    if (!(count >= FEWEST) || !(likely_yield_of(inquiry, youngest) < FREES_LITTLE))
        return;
    for (int older = youngest + 1; older < inquiry->oldest; older++) {
        if (yield_of(inquiry, older) >= FREES_MUCH)
            return;
    }
    /* Young collections set off the older ones, whose time is at stake too, unless asked for. */
    double paused_s = inquiry_total(inquiry, GEN_ALL, Q_PAUSE);
    if (are_majors_requested(inquiry))
        paused_s -= inquiry_total(inquiry, inquiry->oldest, Q_PAUSE);
    if (!(paused_s >= NEGLIGIBLE_S) ||
        paused_s < 0.02 * inquiry_figure(inquiry, metric_plain(Q_WALL)))
        return;
    if (inquiry->warm_up_rows) {
        inquiry->excused = true;
        return;
    }
    inquiry->traits |= TRAIT_FUTILE;
    report_futile(inquiry, youngest, count);
}
