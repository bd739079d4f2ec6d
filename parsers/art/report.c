#include "parsers/art/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/art/process.h"

#define BYTES_PER_MB 1048576.0

enum { FIRST_APP_UID = 10000 };

/* A field of the young generation is followed by that of the full one. */
enum field {
    AGE_MS,
    SESSION,
    UID,
    COLLECTIONS, /* the first that is about the collector */
    PAUSE_US,
    PREVIEW_PAUSE_US,
    MEAN_PAUSE_US,
    DURATION_MS,
    ALLOCATED,
    METADATA_SUM,
    YOUNG_COLLECTIONS,
    FULL_COLLECTIONS,
    YOUNG_DURATION_MS,
    FULL_DURATION_MS,
    YOUNG_FREED,
    FULL_FREED,
    YOUNG_THROUGHPUT_MB,
    FULL_THROUGHPUT_MB,
    FIELD_COUNT,
};

_Static_assert((int)FIELD_COUNT <= REPORT_FIELDS_MAX, "a report has room for every field");

static const char *const field_names[FIELD_COUNT] = {
    [AGE_MS] = REPORT_AGE,
    [SESSION] = "session_id",
    [UID] = "uid",
    [COLLECTIONS] = "GcWorldStopCount",
    [PAUSE_US] = "GcWorldStopTime",
    [PREVIEW_PAUSE_US] = "MutatorPauseTimeDuringGC",
    [MEAN_PAUSE_US] = "WorldStopTimeDuringGCAvg",
    [DURATION_MS] = "TotalGcCollectionTime",
    [ALLOCATED] = "TotalBytesAllocated",
    [METADATA_SUM] = "TotalGcMetaDataSize",
    [YOUNG_COLLECTIONS] = "YoungGcCount",
    [FULL_COLLECTIONS] = "FullGcCount",
    [YOUNG_DURATION_MS] = "YoungGcDuration",
    [FULL_DURATION_MS] = "FullGcDuration",
    [YOUNG_FREED] = "YoungGcFreedBytes",
    [FULL_FREED] = "FullGcFreedBytes",
    [YOUNG_THROUGHPUT_MB] = "YoungGcThroughputAvg",
    [FULL_THROUGHPUT_MB] = "FullGcThroughputAvg",
};

static const struct histogram_row {
    const char *name;
    int generation;
    enum quantity quantity;
    double scale; /* to base units */
} histogram_rows[REPORT_HISTOGRAMS] = {
    {"YoungGcCollectionTime", GEN_YOUNG, Q_DURATION, 1e-3},
    {"FullGcCollectionTime", GEN_FULL, Q_DURATION, 1e-3},
    {"YoungGcThroughput", GEN_YOUNG, Q_THROUGHPUT, BYTES_PER_MB},
    {"FullGcThroughput", GEN_FULL, Q_THROUGHPUT, BYTES_PER_MB},
};

static bool has(const struct report *report, int field)
{
    return report->known >> field & 1;
}

/* NaN if the report lacks it, which carries through sums and is never stored in a run. */
static double value_of(const struct report *report, int field)
{
    return has(report, field) ? (double)report->values[field] : NAN;
}

static bool parse_number(struct text text, uint64_t limit, uint64_t *number)
{
    text = text_trim(text);
    return eat_u64(&text, number) && text.len == 0 && *number <= limit;
}

void report_set(struct report *report, struct text name, struct text number, struct sink *out)
{
    int field = 0;
    while (field < FIELD_COUNT && !text_equals(name, field_names[field]))
        field++;
    if (field == FIELD_COUNT)
        return;
    uint64_t limit = field == SESSION  ? UINT64_MAX
                     : field == AGE_MS ? REPORT_AGE_MAX_MS
                                       : VALUE_MAX;
    uint64_t value = 0;
    if (parse_number(number, limit, &value)) {
        report->values[field] = value;
        report->known |= UINT32_C(1) << field;
    } else if (field > UID || field == AGE_MS || text_first(text_trim(number)) != '-') {
        /* A session or uid of -1 only means that there is none. */
        report->flawed = true;
        sink_damage(out, "expected a whole number for %s, found %s", field_names[field],
                    excerpt(text_trim(number)).text);
    }
}

struct report_histogram *report_histogram(struct report *report, struct text name)
{
    for (size_t i = 0; i < REPORT_HISTOGRAMS; i++) {
        if (text_equals(name, histogram_rows[i].name)) {
            report->histograms[i] = (struct report_histogram){0};
            return &report->histograms[i];
        }
    }
    return NULL;
}

bool report_add_bucket(struct report_histogram *histogram, struct text number)
{
    return histogram->bucket_count < REPORT_BUCKETS_MAX &&
           parse_number(number, UINT32_MAX, &histogram->counts[histogram->bucket_count++]);
}

bool report_has_figures(const struct report *report)
{
    return report->known >> COLLECTIONS != 0;
}

struct sink *report_session_sink(const struct report *report, struct sink *out)
{
    if (!has(report, SESSION))
        return out;
    struct label name = label_printf("session %" PRIu64, report->values[SESSION]);
    struct sink *owner = sink_for_name(out, text_of(name.text));
    struct run *run = sink_draft_run(owner);
    /* The session is random, whereas an app keeps its uid from one start to the next. */
    if (run->label && strcmp(run->label, name.text) == 0) {
        free(run->label);
        run->label = has(report, UID) ? string_printf("uid %" PRIu64, report->values[UID]) : NULL;
        run->is_system = value_of(report, UID) < FIRST_APP_UID;
    }
    return owner;
}

static void put(struct run *run, struct metric metric, double value, bool partial)
{
    run_put(run, (struct figure){metric, value, partial, ORIGIN_SAMPLE});
}

static void put_counter(struct run *run, struct metric metric, double cumulative)
{
    if (!isnan(cumulative))
        run_report_counter(run, metric, cumulative);
}

static void put_generation(const struct report *report, int generation, struct run *run)
{
    double collections = value_of(report, YOUNG_COLLECTIONS + generation);
    double freed = value_of(report, YOUNG_FREED + generation);
    put_counter(run, metric_collections(generation), collections);
    put_counter(run, metric_of(generation, Q_DURATION, STAT_TOTAL),
                value_of(report, YOUNG_DURATION_MS + generation) / 1e3);
    put_counter(run, metric_of(generation, Q_FREED, STAT_TOTAL), freed);
    /* The counter leaves out large objects. */
    put(run, metric_of(generation, Q_FREED, STAT_TOTAL), freed, collections != 0);
    if (collections > 0)
        put(run, metric_of(generation, Q_THROUGHPUT, STAT_MEAN),
            value_of(report, YOUNG_THROUGHPUT_MB + generation) * BYTES_PER_MB, false);
}

static void put_histograms(const struct report *report, struct run *run)
{
    for (size_t i = 0; i < REPORT_HISTOGRAMS; i++) {
        const struct histogram_row *row = &histogram_rows[i];
        struct report_histogram given = report->histograms[i];
        if (given.bucket_count && given.low < given.high)
            run_set_histogram(run, (struct histogram){.generation = row->generation,
                                                      .quantity = row->quantity,
                                                      .low = (double)given.low * row->scale,
                                                      .high = (double)given.high * row->scale,
                                                      .counts = given.counts,
                                                      .bucket_count = given.bucket_count});
    }
}

static void put_figures(const struct report *report, struct run *run)
{
    double by_generation = value_of(report, YOUNG_COLLECTIONS) + value_of(report, FULL_COLLECTIONS);
    double duration_s = value_of(report, DURATION_MS) / 1e3;
    /* Only the copying and mark-compact collectors count by generation. */
    if (by_generation == 0 && (value_of(report, COLLECTIONS) > 0 || duration_s > 0)) {
        by_generation = NAN;
    } else {
        put_generation(report, GEN_YOUNG, run);
        put_generation(report, GEN_FULL, run);
        put_histograms(report, run);
    }
    double collections = has(report, COLLECTIONS) ? value_of(report, COLLECTIONS) : by_generation;
    double pause_us = value_of(report, has(report, PAUSE_US) ? PAUSE_US : PREVIEW_PAUSE_US);
    put(run, metric_plain(Q_WALL), value_of(report, AGE_MS) / 1e3, false);
    put_counter(run, metric_collections(GEN_ALL), collections);
    put_counter(run, metric_total(Q_DURATION), duration_s);
    put_counter(run, metric_total(Q_ALLOCATED), value_of(report, ALLOCATED));
    put_counter(run, metric_total(Q_PAUSE), pause_us / 1e6);
    /* The truncated mean is good for a total, but too coarse for differences between reports. */
    if (isnan(pause_us))
        put(run, metric_total(Q_PAUSE), value_of(report, MEAN_PAUSE_US) * collections / 1e6, false);
    /* 0 means that it was not measured. */
    if (value_of(report, METADATA_SUM) > 0 && collections > 0)
        put(run, metric_of(GEN_ALL, Q_METADATA, STAT_MEAN),
            value_of(report, METADATA_SUM) / collections, false);
}

void report_begin(const struct report *report, const struct report_history *history,
                  struct sink *owner)
{
    if (history->run == sink_listed_run(owner) && history->has_session && has(report, SESSION) &&
        history->session != report->values[SESSION])
        sink_end_run(owner);
}

/* Whether the run's latest report is a better source of totals than this one. */
static bool is_superseded(const struct report *report, const struct section *section,
                          const struct report_history *history)
{
    if (report->flawed)
        return true;
    return has(report, AGE_MS) && report->values[AGE_MS] <= history->age_ms &&
           (history->has_session || section_is_before(section, history->dumped_ns));
}

void report_deliver(const struct report *report, const struct section *section, int64_t time_ns,
                    struct report_history *history, struct sink *owner)
{
    struct run *run = sink_run(owner);
    if (history->run != run)
        *history = (struct report_history){.run = run};
    else if (is_superseded(report, section, history))
        return;
    uint64_t age_ms = report->values[AGE_MS];
    if (age_ms < history->age_ms)
        intervals_free(&run->intervals);
    if (has(report, AGE_MS))
        time_ns = art_time_at_age(run, age_ms * (uint64_t)NS_PER_MS, time_ns);
    intervals_add(&run->intervals, time_ns);
    figures_drop_origin(&run->totals, ORIGIN_SAMPLE);
    put_figures(report, run);
    history->age_ms = age_ms;
    history->dumped_ns = section->time_ns;
    if (has(report, SESSION)) {
        history->has_session = true;
        history->session = report->values[SESSION];
    }
}
