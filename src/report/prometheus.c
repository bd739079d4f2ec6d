/*
 * Whatever must not be added together has a name of its own, so that a bare sum() is never wrong:
 * a run's figures and its generations', and complete figures and partial ones.
 */
#include "report/prometheus.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"

/* The same for every run and every version: histograms add up only if their buckets agree. */
static const double bucket_limits_ns[] = {
    1e3, 2.5e3, 5e3, 1e4, 2.5e4, 5e4, 1e5, 2.5e5, 5e5, 1e6,  2.5e6,  5e6,
    1e7, 2.5e7, 5e7, 1e8, 2.5e8, 5e8, 1e9, 2.5e9, 5e9, 1e10, 2.5e10, 5e10,
};

enum { BUCKETS = COUNT_OF(bucket_limits_ns) + 1 };

/* A metric's lines must stand together, so each has a buffer that every run adds to. */
struct families {
    struct buf cut_off;
    struct buf wall_is_span;
    struct buf resolution;
    struct buf histograms[2];                                  /* complete, partial */
    struct buf figures[2][2][QUANTITY_COUNT][STATISTIC_COUNT]; /* the same; run, generation */
};

static void add_label(struct buf *out, const char *name, const char *value)
{
    char *printable = utf8_printable(text_of(value));
    buf_separate(out, ",");
    buf_printf(out, "%s=\"", name);
    for (const char *at = printable; *at; at++) {
        if (*at == '"' || *at == '\\')
            buf_putc(out, '\\');
        buf_putc(out, *at);
    }
    buf_putc(out, '"');
    free(printable);
}

static char *labels_of(const struct run *run)
{
    struct buf labels = {0};
    add_label(&labels, "source", run->source);
    add_label(&labels, "runtime", runtime_info(run->runtime)->name);
    add_label(&labels, "run", label_printf("%zu", run->number + 1).text);
    if (run->label)
        add_label(&labels, "label", run->label);
    if (run->pid != PID_NONE)
        add_label(&labels, "pid", label_printf("%" PRId64, run->pid).text);
    return buf_take(&labels);
}

static void describe(struct buf *family, const char *name, const char *type, const char *help,
                     bool partial)
{
    buf_printf(family, "# HELP %s %s%s\n# TYPE %s %s\n", name, help,
               partial ? " Partial: from a sample, or only a lower bound." : "", name, type);
}

static void add_gauge(struct buf *family, const char *name, const char *help, const char *labels,
                      double value)
{
    if (family->len == 0)
        describe(family, name, "gauge", help, false);
    buf_printf(family, "%s{%s} %s\n", name, labels, format_exact(value).text);
}

/* A snapshot's sizes add up over runs, but they are a state and not a count of events. */
static bool is_counter(struct metric metric)
{
    return metric_adds_up(metric) && metric.quantity != Q_SNAPSHOT_NODES &&
           metric.quantity != Q_SNAPSHOT_EDGES && metric.quantity != Q_SNAPSHOT_SIZE;
}

static char *name_of(const struct figure *figure)
{
    struct metric metric = figure->metric;
    enum unit unit = metric_unit(metric);
    struct buf name = {0};
    buf_printf(&name, "gcplot %s%s %s", figure->partial ? "partial " : "",
               metric.generation == GEN_ALL ? "run" : "generation",
               quantity_info(metric.quantity)->name);
    if (metric.statistic > STAT_TOTAL)
        buf_printf(&name, " %s", statistic_name(metric.statistic));
    if (unit != UNIT_COUNT)
        buf_printf(&name, " %s", unit_name(unit));
    if (is_counter(metric))
        buf_puts(&name, " total");
    for (size_t i = 0; i < name.len; i++) {
        if (!is_word(name.ptr[i]))
            name.ptr[i] = '_';
    }
    return buf_take(&name);
}

static void add_figure(struct families *families, const struct figure *figure, enum naming naming,
                       const char *labels)
{
    struct metric metric = figure->metric;
    bool by_generation = metric.generation != GEN_ALL;
    struct buf *family =
        &families->figures[figure->partial][by_generation][metric.quantity][metric.statistic];
    char *name = name_of(figure);
    if (family->len == 0) {
        char *help = string_printf(
            "%s of %s: %s.",
            metric_name(metric_of(GEN_ALL, metric.quantity, metric.statistic), naming).text,
            by_generation ? "one generation" : "the whole run",
            quantity_info(metric.quantity)->meaning);
        describe(family, name, is_counter(metric) ? "counter" : "gauge", help, figure->partial);
        free(help);
    }
    buf_printf(family, "%s{%s", name, labels);
    if (by_generation)
        add_label(family, "generation", generation_name(metric.generation, naming).text);
    buf_printf(family, "} %s\n", format_exact(figure->value).text);
    free(name);
}

/* Percentiles are left out: those of several runs cannot be combined, as a histogram can. */
static void add_figures(struct families *families, struct analysis *analysis, const char *labels)
{
    struct metric metric = METRIC_BEFORE_FIRST;
    while (metric_next(&metric, analysis->run->generation_count)) {
        if (metric.statistic >= STAT_P50 || metric.statistic == STAT_MIN)
            continue;
        struct value value = analysis_value(analysis, metric);
        struct figure figure = {.metric = metric, .value = value.number, .partial = value.partial};
        if (value.known)
            add_figure(families, &figure, analysis->run->naming, labels);
    }
}

struct pause_counts {
    uint64_t buckets[BUCKETS];
    uint64_t count;
    double sum_ns;
};

/* A guess at a generation would make the counts partial; without it they are exact. */
static int known_generations(const struct run *run)
{
    return run->generations_guessed ? 0 : run->generation_count;
}

/* Fills one entry for each known generation, and a last for the collections that have none. */
static void count_pauses(const struct run *run, struct pause_counts *counts)
{
    const struct records *records = &run->records;
    double pauses_ns[RECORDS_BLOCK];
    for (size_t first = 0; first < records->count; first += RECORDS_BLOCK) {
        struct rows rows = {first, size_min(RECORDS_BLOCK, records->count - first)};
        records_read(records, Q_PAUSE, rows, pauses_ns);
        for (size_t i = 0; i < rows.count; i++) {
            if (isnan(pauses_ns[i]))
                continue;
            size_t bucket = 0;
            while (bucket < BUCKETS - 1 && pauses_ns[i] > bucket_limits_ns[bucket])
                bucket++;
            int group = int_min(records->generations[first + i], known_generations(run));
            counts[group].buckets[bucket]++;
            counts[group].count++;
            counts[group].sum_ns += pauses_ns[i];
        }
    }
}

static void add_histogram(struct buf *family, const char *name, const char *labels,
                          const struct pause_counts *counts)
{
    uint64_t so_far = 0;
    for (size_t i = 0; i < BUCKETS; i++) {
        so_far += counts->buckets[i];
        buf_printf(family, "%s_bucket{%s,le=\"%s\"} %" PRIu64 "\n", name, labels,
                   i < BUCKETS - 1 ? format_exact_ns((int64_t)bucket_limits_ns[i]).text : "+Inf",
                   so_far);
    }
    buf_printf(family, "%s_sum{%s} %s\n", name, labels, format_exact(counts->sum_ns / 1e9).text);
    buf_printf(family, "%s_count{%s} %" PRIu64 "\n", name, labels, counts->count);
}

static void add_histograms(struct families *families, struct analysis *analysis, const char *labels)
{
    const struct run *run = analysis->run;
    const struct summary *pauses = analysis_summary(analysis, Q_PAUSE, GEN_ALL, DEPTH_SUMS);
    if (!pauses)
        return;
    bool partial = run->sampled || pauses->count < run->records.count;
    struct buf *family = &families->histograms[partial];
    const char *name = partial ? "gcplot_partial_pause_seconds" : "gcplot_pause_seconds";
    if (family->len == 0)
        describe(family, name, "histogram", "Pauses of the collections that were listed.", partial);
    struct pause_counts counts[GENERATIONS_MAX + 1] = {0};
    int last = known_generations(run);
    count_pauses(run, counts);
    for (int group = 0; group < last + (counts[last].count > 0); group++) {
        char *all_labels =
            string_printf("%s,generation=\"%s\"", labels,
                          group < last ? generation_name(group, run->naming).text : "unknown");
        add_histogram(family, name, all_labels, &counts[group]);
        free(all_labels);
    }
    if (run->resolution_ns) {
        add_gauge(&families->resolution, "gcplot_run_resolution_seconds",
                  "The step to which the runtime rounded each pause; finer buckets mean nothing.",
                  labels, (double)run->resolution_ns / 1e9);
    }
}

static void add_run(struct families *families, const struct run *run)
{
    struct analysis analysis;
    char *labels = labels_of(run);
    analysis_init(&analysis, run);
    add_gauge(&families->cut_off, "gcplot_run_cut_off",
              "1 if the input is known to end before the process did.", labels, run->cut_off);
    if (analysis_value(&analysis, metric_plain(Q_WALL)).known) {
        add_gauge(&families->wall_is_span, "gcplot_run_wall_is_span",
                  "1 if wall reaches only from the first collection to the last.", labels,
                  analysis_wall_is_span(&analysis));
    }
    add_histograms(families, &analysis, labels);
    add_figures(families, &analysis, labels);
    analysis_free(&analysis);
    free(labels);
}

static void flush(struct buf *out, struct buf *families, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buf_add(out, buf_text(&families[i]));
        buf_free(&families[i]);
    }
}

void prometheus_write_report(struct buf *out, const struct report *report)
{
    struct families *families = mem_zeroed(1, sizeof *families);
    for (size_t i = 0; i < report->runs->count; i++)
        add_run(families, report->runs->items[i]);
    flush(out, &families->cut_off, 1);
    flush(out, &families->wall_is_span, 1);
    flush(out, &families->resolution, 1);
    for (int partial = 0; partial < 2; partial++) {
        flush(out, &families->histograms[partial], 1);
        for (int scope = 0; scope < 2; scope++) {
            for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
                flush(out, families->figures[partial][scope][quantity], STATISTIC_COUNT);
        }
    }
    free(families);
}
