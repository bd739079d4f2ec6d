#include "present/comparison/diff_charts.h"

#include <stdlib.h>

#include "base/mem.h"
#include "present/comparison/changes.h"
#include "present/run/distributions.h"

/* Below these counts a picture says less than the table. */
enum { FEWEST_COLLECTIONS = 6, FEWEST_RUNS = 3 };
enum { BASE, NEW, SIDE_COUNT };

static const char *const side_names[SIDE_COUNT] = {"base", "new"};

/* The sides take colours from the end of the palette, because generations use its start. */
static unsigned side_ink(int side)
{
    return series_ink(SERIES_INKS - 1 - side);
}

/* One quantity over the collections of all a side's repeats. */
struct pooled {
    struct summaries summaries;
    int generation_count;
    bool sampled;
};

static bool lists_collections(const struct repeats *repeats, enum quantity quantity)
{
    for (size_t i = 0; i < repeats->runs.count; i++) {
        if (records_have(&repeats->runs.items[i]->records, quantity))
            return true;
    }
    return false;
}

static struct pooled pool_collections(const struct repeats *repeats, enum quantity quantity)
{
    struct pooled pooled = {0};
    struct records all = {0};
    for (size_t i = 0; i < repeats->runs.count; i++) {
        const struct run *run = repeats->runs.items[i];
        pooled.generation_count = int_max(pooled.generation_count, run->generation_count);
        pooled.sampled |= run->sampled;
        uint64_t raw = 0;
        for (size_t row = 0; repeats->runs.count > 1 && row < run->records.count; row++) {
            if (column_get(&run->records.columns[quantity], row, &raw))
                column_set(&all.columns[quantity],
                           records_add_row(&all, run->records.generations[row], TIME_NONE), raw);
        }
    }
    const struct records *records =
        repeats->runs.count > 1 ? &all : &repeats->runs.items[0]->records;
    summaries_compute(&pooled.summaries, records, pooled.generation_count, quantity,
                      records_all(records), DEPTH_RANKS, NULL);
    records_free(&all);
    return pooled;
}

static void add_generation(struct chart *chart, const struct pooled pooled[SIDE_COUNT],
                           int generation, enum naming naming)
{
    for (int side = BASE; side < SIDE_COUNT; side++) {
        if (generation >= pooled[side].generation_count)
            continue;
        const struct summary *summary = summaries_get(&pooled[side].summaries, generation);
        if (summary->count == 0)
            continue;
        struct label name = label_printf("%s", side_names[side]);
        if (generation != GEN_ALL)
            name =
                label_printf("%s %s", generation_name(generation, naming).text, side_names[side]);
        /* A median of 0 only means that the times were too short to measure, so it is not shown. */
        double median = summary->percentiles[P50];
        struct label detail = label_printf("● %s%s", pooled[side].sampled ? "~" : "",
                                           format_value(median, UNIT_SECONDS).text);
        add_distribution(chart, name.text, median > 0 ? detail.text : NULL, side_ink(side),
                         summary);
    }
}

static struct chart *collections_chart(const struct comparison *comparison, enum quantity quantity)
{
    if (!lists_collections(comparison->base, quantity) ||
        !lists_collections(comparison->new, quantity))
        return NULL;
    struct pooled pooled[SIDE_COUNT] = {pool_collections(comparison->base, quantity),
                                        pool_collections(comparison->new, quantity)};
    bool repeated = comparison->base->runs.count > 1 || comparison->new->runs.count > 1;
    struct label title =
        label_printf("%s%s%s", capitalised(quantity_info(quantity)->name).text,
                     pooled[BASE].sampled || pooled[NEW].sampled ? " (sample)" : "",
                     repeated ? ", all runs together" : "");
    struct chart *chart = chart_create(CHART_DISTRIBUTION, title.text, NULL);
    const struct summary *base = summaries_get(&pooled[BASE].summaries, GEN_ALL);
    const struct summary *new = summaries_get(&pooled[NEW].summaries, GEN_ALL);
    if (size_max(base->count, new->count) >= FEWEST_COLLECTIONS &&
        (base->max > 0 || new->max > 0)) {
        bool by_generation = pooled[BASE].generation_count && pooled[NEW].generation_count;
        for (int generation = 0; by_generation && generation < GENERATIONS_MAX; generation++)
            add_generation(chart, pooled, generation, comparison->naming);
        if (chart->series_count == 0)
            add_generation(chart, pooled, GEN_ALL, comparison->naming);
        chart_fit_distribution(chart, UNIT_SECONDS, true);
    }
    summaries_free(&pooled[BASE].summaries);
    summaries_free(&pooled[NEW].summaries);
    return chart;
}

static void add_repeats(struct chart *chart, int side, const struct spread *spread)
{
    size_t count = spread->count;
    double *weights = mem_zeroed(count, sizeof *weights);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = 1;
        total += spread->values[i];
    }
    struct series *series =
        chart_add(chart, side_names[side], label_printf("● %s", show_median(spread).text).text,
                  side_ink(side));
    series_set_points(series, spread->values, weights, count);
    series->landmarks = (struct landmarks){
        .min = spread->values[0],
        .p10 = spread->values[(count + 9) / 10 - 1],
        .median = spread_median(spread),
        .mean = total / (double)count,
        .p90 = spread->values[(9 * count + 9) / 10 - 1],
        .max = spread->values[count - 1],
    };
    free(weights);
}

/*
 * Charts one figure for both sides. With `spikes`, each repeat is drawn, so that any overlap
 * between the sides shows. Otherwise each side is one bar.
 */
static struct chart *runs_chart(const char *name, const struct difference *difference, bool spikes)
{
    const struct spread *spreads[SIDE_COUNT] = {difference->base_spread, difference->new_spread};
    struct label title = label_printf("%s%s", capitalised(name).text, spikes ? " of each run" : "");
    struct chart *chart = chart_create(spikes ? CHART_DISTRIBUTION : CHART_BARS, title.text, NULL);
    chart->is_small = true;
    for (int side = BASE; side < SIDE_COUNT; side++) {
        if (spikes)
            add_repeats(chart, side, spreads[side]);
        else
            chart_add_bar(chart, side_names[side], spread_median(spreads[side]),
                          label_printf("%10s", show_median(spreads[side]).text).text,
                          side_ink(side));
    }
    if (spikes)
        chart_fit_distribution(chart, metric_unit(difference->metric), false);
    return chart;
}

static bool scatters(const struct spread *spread)
{
    return spread->count >= FEWEST_RUNS &&
           spread->values[spread->count - 1] > spread->values[0] * (1 + CHANGE_THAT_MATTERS / 2);
}

void present_comparison_charts(struct page *page, const struct comparison *comparison)
{
    static const enum aspect order[] = {ASPECT_COST, ASPECT_WALL, ASPECT_MEMORY};
    struct chart *collections = collections_chart(comparison, Q_PAUSE);
    if (!collections)
        collections = collections_chart(comparison, Q_DURATION);
    bool has_collections = collections && collections->series_count;
    page_add_chart(page, collections);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        struct key_figure figure = key_figure(order[i], comparison, 1);
        const struct difference *difference = key_difference(comparison, figure);
        if (!difference || (difference->base == 0 && difference->new == 0))
            continue;
        bool spikes = scatters(difference->base_spread) || scatters(difference->new_spread);
        if (spikes || !has_collections)
            page_add_chart(page, runs_chart(figure.name, difference, spikes));
    }
}
