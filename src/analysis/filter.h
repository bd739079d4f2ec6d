/* Picks collections by words such as "gen2 Explicit pause > 10ms", all of which must hold. */
#ifndef GCPLOT_ANALYSIS_FILTER_H
#define GCPLOT_ANALYSIS_FILTER_H

#include "base/error.h"
#include "model/run.h"

enum { FILTER_CONDITIONS_MAX = 8 };

struct condition {
    enum quantity quantity;
    double limit; /* in base units */
    bool passes_below;
    bool passes_equal;
    bool passes_above;
};

/* A zeroed filter passes everything. It fits the run as it was when parsed. */
struct filter {
    uint64_t generations; /* a bit for each that is named; several are alternatives */
    bool *tags;           /* by number: the causes and collectors that are named; or NULL */
    struct condition conditions[FILTER_CONDITIONS_MAX];
    size_t condition_count;
    bool has_bare_time;
};

/* Free the filter whether or not this succeeds. */
bool filter_parse(struct filter *filter, const char *text, const struct run *run,
                  struct error *err);

/* Sets passes[i] for at most RECORDS_BLOCK rows. */
void filter_block(const struct filter *filter, const struct records *records, struct rows rows,
                  bool *passes);
void filter_free(struct filter *filter);

#endif
