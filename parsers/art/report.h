/* One of ART's metrics reports, whether it came as text or as XML, and what it says of a run. */
#ifndef GCPLOT_PARSERS_ART_REPORT_H
#define GCPLOT_PARSERS_ART_REPORT_H

#include "parsers/art/section.h"

#define REPORT_AGE "timestamp_since_start_ms"
#define REPORT_AGE_MAX_MS (VALUE_MAX / (uint64_t)NS_PER_MS)

enum { REPORT_FIELDS_MAX = 24, REPORT_HISTOGRAMS = 4, REPORT_BUCKETS_MAX = 64 };

/* In the report's own units. */
struct report_histogram {
    uint64_t low;
    uint64_t high;
    uint64_t counts[REPORT_BUCKETS_MAX];
    size_t bucket_count;
};

/* Starts zeroed. */
struct report {
    uint32_t known; /* a bit for each of values */
    uint64_t values[REPORT_FIELDS_MAX];
    struct report_histogram histograms[REPORT_HISTOGRAMS];
    bool flawed; /* damaged or cut short: used only if its run has no other */
};

/* What a process's earlier reports said. Starts zeroed. */
struct report_history {
    const struct run *run;
    bool has_session;
    uint64_t session;
    uint64_t age_ms;
    int64_t dumped_ns;
};

/* Takes a counter or an item of metadata. Unknown names are ignored; a bad number is damage. */
void report_set(struct report *report, struct text name, struct text number, struct sink *out);

/* Where the histogram of that name goes, emptied; NULL if it is not the collector's. */
struct report_histogram *report_histogram(struct report *report, struct text name);

/* False if the text is not a count, or is one too many. */
bool report_add_bucket(struct report_histogram *histogram, struct text number);

/* Whether it says anything about the collector. */
bool report_has_figures(const struct report *report);

/* The sink of the report's session, or `out` if it names none. */
struct sink *report_session_sink(const struct report *report, struct sink *out);

/* Ends the owner's run if the report is from another session, so that it starts the next. */
void report_begin(const struct report *report, const struct report_history *history,
                  struct sink *owner);

/*
 * Adds the report to the owner's run, unless a later one is there. time_ns is on the run's clock,
 * or TIME_NONE. The history must be the owner's.
 */
void report_deliver(const struct report *report, const struct section *section, int64_t time_ns,
                    struct report_history *history, struct sink *owner);

#endif
