#include "parsers/ghc/rows.h"

#include "base/mem.h"

void ghc_sort_out_live(struct records *records, int oldest)
{
    struct column live = {0};
    struct column bound = {0};
    for (size_t row = 0; row < records->count; row++) {
        uint64_t bytes = 0;
        if (column_get(&records->columns[Q_LIVE], row, &bytes) ||
            column_get(&records->columns[Q_LIVE_BOUND], row, &bytes))
            column_set(records->generations[row] == oldest ? &live : &bound, row, bytes);
    }
    column_free(&records->columns[Q_LIVE]);
    column_free(&records->columns[Q_LIVE_BOUND]);
    records->columns[Q_LIVE] = live;
    records->columns[Q_LIVE_BOUND] = bound;
}

double ghc_allocated_in_rows(const struct records *records)
{
    double sum = 0;
    for (size_t row = 0; row < records->count; row++) {
        uint64_t bytes = 0;
        column_get(&records->columns[Q_ALLOCATED], row, &bytes);
        sum += (double)bytes;
    }
    return sum;
}

bool ghc_trace_awaits_summary(const struct run *run, double allocated)
{
    const double slack = 1.01;
    bool is_mixed = run->records.timed_count < run->records.count;
    return !ghc_has_summary(run) && !is_mixed &&
           !(allocated * slack < ghc_allocated_in_rows(&run->records));
}

bool ghc_trace_contradicts(const struct run *run, const struct ghc_totals *totals)
{
    const double slack = 1.01;
    const double rounding_s = 0.02;
    const struct records *records = &run->records;
    if (records->count == 0)
        return false;
    int oldest = int_max(ghc_totals_count_generations(totals), run->generation_count) - 1;
    size_t counts[GENERATIONS_MAX] = {0};
    for (size_t row = 0; row < records->count; row++) {
        uint64_t live = 0;
        counts[records->generations[row]]++;
        if (records->generations[row] == oldest && totals->generations_ended &&
            column_get(&records->columns[Q_LIVE], row, &live) &&
            (double)live > totals->values[TOTAL_LIVE_MAX] * slack)
            return true;
    }
    for (int generation = 0; generation < totals->generation_count; generation++) {
        if ((double)counts[generation] > totals->generations[generation][GENERATION_COLLECTIONS])
            return true;
    }
    return (double)records_end_ns(records, records->count - 1) / 1e9 >
           totals->values[TOTAL_WALL] * slack + rounding_s;
}

void ghc_trace_reconcile(struct run *run)
{
    if (run->records.count == 0)
        return;
    double collections = 0;
    for (int generation = 0; generation < run->generation_count; generation++) {
        const struct figure *count = figures_find(&run->totals, metric_collections(generation));
        collections += count ? count->value : 0;
    }
    if (collections == (double)run->records.count)
        run->sampled = false;
    if (collections > (double)run->records.count) {
        run->sampled = true;
        run_warn_of_excerpt(run,
                            "only %zu of the %.0f collections have a row; totals are the summary's",
                            run->records.count, collections);
    }
    if (collections > 0)
        ghc_sort_out_live(&run->records, run->generation_count - 1);
}
