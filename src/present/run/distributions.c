#include "present/run/distributions.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/utilisation.h"
#include "base/mem.h"
#include "present/values.h"

enum { HISTOGRAM_BARS_MAX = 40, WINDOW_DECADES = 6, WINDOWS_PER_DECADE = 10 };

void add_distribution(struct chart *chart, const char *name, const char *detail, unsigned ink,
                      const struct summary *summary)
{
    struct series *series = chart_add(chart, name, detail, ink);
    series_set_points(series, summary->points, summary->weights, summary->point_count);
    series->landmarks = (struct landmarks){
        .min = summary->min,
        .p10 = summary->percentiles[P10],
        .median = summary->percentiles[P50],
        .mean = summary->total / (double)summary->count,
        .p90 = summary->percentiles[P90],
        .max = summary->max,
    };
}

static char *title_of(const struct run *run, enum quantity quantity)
{
    const char *sample = run->sampled ? " (sample)" : "";
    if (quantity == Q_PAUSE)
        return string_printf("Pause%s", sample);
    return string_printf("%s%s: %s", quantity_title(quantity).text, sample,
                         quantity_info(quantity)->meaning);
}

bool distribution_was_rounded_away(struct analysis *analysis, enum quantity quantity)
{
    if (!was_rounded_away(analysis->run, quantity, 0))
        return false;
    const struct summary *all = analysis_summary(analysis, quantity, GEN_ALL, DEPTH_RANKS);
    return all && all->max == 0;
}

struct chart *distribution_chart(struct analysis *analysis, enum quantity quantity, bool log,
                                 uint64_t hidden)
{
    const struct run *run = analysis->run;
    char *title = title_of(run, quantity);
    struct chart *chart = chart_create(CHART_DISTRIBUTION, title, NULL);
    free(title);
    chart->is_small = true;
    if (distribution_was_rounded_away(analysis, quantity))
        return chart;
    int first = run->generation_count ? 0 : GEN_ALL;
    for (int generation = first; generation < run->generation_count; generation++) {
        const struct summary *summary =
            analysis_summary(analysis, quantity, generation, DEPTH_RANKS);
        if (!summary || generation_is_hidden(hidden, generation))
            continue;
        struct label median = show_metric(analysis, metric_of(generation, quantity, STAT_P50));
        add_distribution(chart, generation_name(generation, run->naming).text,
                         label_printf("● %s", median.text).text, series_ink(int_max(generation, 0)),
                         summary);
    }
    chart_fit_distribution(chart, quantity_info(quantity)->unit, log);
    return chart;
}

size_t distribution_panels(const struct run *run, enum quantity panels[PANELS_MAX])
{
    static const enum quantity order[] = {Q_PAUSE, Q_EFFICIENCY, Q_OBJECT_COST, Q_OBJECT_RATE,
                                          Q_SYNC,  Q_DURATION,   Q_FREED,       Q_COPIED};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(order) && count < PANELS_MAX; i++) {
        if (records_have(&run->records, order[i]))
            panels[count++] = order[i];
    }
    if (count < 2 && records_have(&run->records, Q_COLLECTED))
        panels[count++] = Q_COLLECTED;
    return count;
}

static struct table *utilisation_table(const double *windows_s, const double *shares, size_t count)
{
    struct table *table = table_create(NULL);
    table_add_column(table, "window", COLUMN_TEXT, RANK_ESSENTIAL);
    for (size_t i = WINDOWS_PER_DECADE - 1; i < count; i += WINDOWS_PER_DECADE)
        table_add_column(table, format_tick(windows_s[i], UNIT_SECONDS).text, COLUMN_NUMBER,
                         RANK_USEFUL);
    table_add_cell(table, "left", INK_PLAIN);
    for (size_t i = WINDOWS_PER_DECADE - 1; i < count; i += WINDOWS_PER_DECADE)
        table_add_cell(table, format_value(round(shares[i] * 1000) / 1000, UNIT_RATIO).text,
                       INK_PLAIN);
    return table;
}

bool present_utilisation(struct page *page, const struct run *run, struct span span,
                         const struct interrupt *interrupt)
{
    enum { WINDOWS_MAX = WINDOW_DECADES * WINDOWS_PER_DECADE };
    double length_s = span.high - span.low;
    double shortest_power = ceil(log10(length_s)) - WINDOW_DECADES;
    double windows_s[WINDOWS_MAX];
    double shares[WINDOWS_MAX];
    size_t count = 0;
    for (; count < WINDOWS_MAX && (count == 0 || windows_s[count - 1] < length_s); count++)
        windows_s[count] =
            fmin(length_s, pow(10, shortest_power + (double)(count + 1) / WINDOWS_PER_DECADE));
    if (!utilisation_curve(run, span, windows_s, count, shares, interrupt))
        return false;
    /*
     * Any window shorter than the longest stop scores 0. Skip all but the last power of ten of
     * those, so that the chart is not mostly a flat line.
     */
    size_t first = 0;
    while (first + 2 * (size_t)WINDOWS_PER_DECADE < count &&
           shares[first + 2 * (size_t)WINDOWS_PER_DECADE - 1] < 1e-6) {
        first += WINDOWS_PER_DECADE;
        shortest_power++;
    }
    count -= first;
    struct chart *chart =
        chart_create(CHART_TIMELINE, "Minimum mutator utilisation", "by length of window");
    chart->x = (struct axis){
        .unit = UNIT_SECONDS, .low = pow(10, shortest_power), .high = length_s, .log = true};
    struct series *series =
        chart_add(chart, "left", "the least share of any window that the program had", INK_SERIES);
    series_set_points(series, windows_s + first, shares + first, count);
    series->unit = UNIT_RATIO;
    series->y_high = 1;
    page_add_chart(page, chart);
    page_add_table(page, utilisation_table(windows_s + first, shares + first, count - 1));
    return true;
}

/* Names a bucket, such as "67 to 133 MiB/s". A unit that both ends share is written once. */
static struct label bucket_name(const struct histogram *histogram, size_t bucket)
{
    enum unit unit = quantity_info(histogram->quantity)->unit;
    double width = (histogram->high - histogram->low) / (double)histogram->bucket_count;
    struct label low = format_value(histogram->low + width * (double)bucket, unit);
    struct label high = format_value(histogram->low + width * (double)(bucket + 1), unit);
    if (bucket + 1 == histogram->bucket_count)
        return label_printf("%s and over", low.text);
    if (bucket == 0)
        return label_printf("under %s", high.text);
    char *low_unit = strchr(low.text, ' ');
    if (low_unit && text_ends(text_of(high.text), low_unit))
        *low_unit = '\0';
    return label_printf("%s to %s", low.text, high.text);
}

/* Empty buckets at the end are left out. */
static void add_buckets(struct chart *chart, const struct run *run,
                        const struct histogram *histogram)
{
    size_t end = histogram->bucket_count;
    while (end && histogram->counts[end - 1] == 0)
        end--;
    for (size_t bucket = 0; bucket < end; bucket++) {
        double count = (double)histogram->counts[bucket];
        struct label name =
            label_printf("%-5s  %s", generation_name(histogram->generation, run->naming).text,
                         bucket_name(histogram, bucket).text);
        if (count > 0 || end <= HISTOGRAM_BARS_MAX)
            chart_add_bar(chart, name.text, count, format_count(count).text,
                          generation_ink(histogram->generation));
    }
}

void present_histograms(struct page *page, const struct run *run)
{
    for (enum quantity quantity = 0; run->histogram_count && quantity_has_statistics(quantity);
         quantity++) {
        struct label title = label_printf("Collections by %s", quantity_info(quantity)->name);
        struct chart *chart = chart_create(CHART_BARS, title.text, "in the runtime's own buckets");
        chart->is_small = true;
        for (size_t i = 0; i < run->histogram_count; i++) {
            if (run->histograms[i].quantity == quantity)
                add_buckets(chart, run, &run->histograms[i]);
        }
        page_add_chart(page, chart);
    }
}
