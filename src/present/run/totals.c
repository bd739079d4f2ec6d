#include "present/run/totals.h"

#include <math.h>

#include "base/mem.h"
#include "present/values.h"

static void add_part(struct chart *chart, const char *name, double seconds, double wall_s,
                     unsigned ink)
{
    if (seconds <= 0)
        return;
    struct label share = label_printf("%.1f%%", seconds / wall_s * 100);
    struct label detail = label_printf("%s %7s", format_value(seconds, UNIT_SECONDS).text,
                                       seconds / wall_s < 0.0005 ? "<0.1%" : share.text);
    chart_add_bar(chart, name, seconds, detail.text, ink);
}

/*
 * The metric's value, or 0 if it is unknown or partial. In the chart of where the time went, such
 * time is then counted as the program's.
 */
static double certain(struct analysis *analysis, struct metric metric)
{
    struct value value = analysis_value(analysis, metric);
    return value.partial ? 0 : value.number;
}

static void add_pause_parts(struct chart *chart, struct analysis *analysis, double wall_s)
{
    const struct run *run = analysis->run;
    double all_s = certain(analysis, metric_total(Q_PAUSE));
    double generations_s = 0;
    for (int generation = 0; generation < run->generation_count; generation++)
        generations_s += certain(analysis, metric_of(generation, Q_PAUSE, STAT_TOTAL));
    if (fabs(generations_s - all_s) > 0.05 * all_s) {
        add_part(chart, "pauses", all_s, wall_s, INK_SERIES);
        return;
    }
    for (int generation = 0; generation < run->generation_count; generation++) {
        add_part(chart,
                 label_printf("%s pauses", generation_name(generation, run->naming).text).text,
                 certain(analysis, metric_of(generation, Q_PAUSE, STAT_TOTAL)), wall_s,
                 generation_ink(generation));
    }
}

struct chart *time_stack(struct analysis *analysis)
{
    struct chart *chart = chart_create(CHART_STACK, "Where the time went", NULL);
    double wall_s = certain(analysis, metric_plain(Q_WALL));
    double share = certain(analysis, metric_plain(Q_GC_SHARE));
    double startup_s = certain(analysis, metric_plain(Q_STARTUP));
    /* There is nothing to show if nearly all the time was the program's own. */
    if (wall_s <= 0 || share <= 0 || (share < 0.005 && startup_s <= 0))
        return chart;
    double shutdown_s = certain(analysis, metric_plain(Q_SHUTDOWN));
    double sync_s = certain(analysis, metric_total(Q_SYNC));
    double remark_s = certain(analysis, metric_total(Q_REMARK));
    double program_s = wall_s - startup_s - shutdown_s - sync_s - remark_s -
                       certain(analysis, metric_total(Q_PAUSE));
    add_part(chart, "start-up", startup_s, wall_s, series_ink(5));
    add_part(chart, "the program", program_s, wall_s, INK_FAINT);
    add_part(chart, "waiting for threads", sync_s, wall_s, series_ink(4));
    add_pause_parts(chart, analysis, wall_s);
    add_part(chart, "pauses after marking", remark_s, wall_s, series_ink(3));
    add_part(chart, "exit", shutdown_s, wall_s, series_ink(5));
    return chart;
}

static void add_metric_bar(struct chart *chart, struct analysis *analysis, const char *name,
                           struct metric metric, unsigned ink)
{
    struct value value = analysis_value(analysis, metric);
    /* A lower bound of 0 tells the reader nothing, so it gets no bar. */
    if (value.known && (value.number > 0 || !value.partial))
        chart_add_bar(chart, name, value.number, show_metric(analysis, metric).text, ink);
}

struct chart *generation_bars(struct analysis *analysis)
{
    const struct run *run = analysis->run;
    struct chart *chart = chart_create(CHART_BARS, "Pauses", NULL);
    for (int generation = 0; generation < run->generation_count; generation++) {
        struct label name = generation_name(generation, run->naming);
        add_metric_bar(chart, analysis, label_printf("%s mean", name.text).text,
                       metric_of(generation, Q_PAUSE, STAT_MEAN), generation_ink(generation));
        add_metric_bar(chart, analysis, label_printf("%s longest", name.text).text,
                       metric_of(generation, Q_PAUSE, STAT_MAX), generation_ink(generation));
    }
    if (chart->series_count == 0 && certain(analysis, metric_collections(GEN_ALL)) > 0) {
        chart_destroy(chart);
        chart = chart_create(CHART_BARS, "Collections", NULL);
        for (int generation = 0; generation < run->generation_count; generation++) {
            add_metric_bar(chart, analysis, generation_name(generation, run->naming).text,
                           metric_collections(generation), generation_ink(generation));
        }
    }
    chart->is_small = true;
    return chart;
}

struct chart *memory_bars(struct analysis *analysis)
{
    static const enum quantity levels[] = {Q_HEAP, Q_LIVE, Q_SLOP, Q_FRAGMENTATION};
    struct chart *chart = chart_create(CHART_BARS, "Peak memory", NULL);
    chart->is_small = true;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        add_metric_bar(chart, analysis, quantity_info(levels[i])->name,
                       metric_of(GEN_ALL, levels[i], STAT_MAX), series_ink(i ? 3 : 4));
    }
    if (chart->series_count > 1)
        return chart;
    chart_destroy(chart);
    return NULL;
}
