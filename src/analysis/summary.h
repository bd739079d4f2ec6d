/* Statistics of one quantity over some rows, for each generation and for all together. */
#ifndef GCPLOT_ANALYSIS_SUMMARY_H
#define GCPLOT_ANALYSIS_SUMMARY_H

#include "model/records.h"

/* Lets long work give way: it is asked every few milliseconds, and given up when it says so. */
struct interrupt {
    bool (*pending)(void *context);
    void *context;
};

/* interrupt may be NULL. Asks only when `done` has reached a round number of rows. */
static inline bool interrupted_at(const struct interrupt *interrupt, size_t done)
{
    enum { ROWS_BETWEEN_CHECKS = 256 * RECORDS_BLOCK };
    return interrupt && done && done % ROWS_BETWEEN_CHECKS == 0 &&
           interrupt->pending(interrupt->context);
}

enum percentile { P10, P50, P90, P99, P999, PERCENTILE_COUNT };

/* In base units. With count 0, nothing else means anything. */
struct summary {
    size_t count; /* of rows that have a value */
    double total;
    double min;
    double max;
    size_t max_row; /* the first that has it */

    /* Only at DEPTH_RANKS. Percentiles are exact, by nearest rank. */
    double percentiles[PERCENTILE_COUNT];

    /* Ascending points that stand for the values, to within 0.4%, for drawing. */
    double *points;
    double *weights;
    size_t point_count;
};

enum depth {
    DEPTH_NONE,
    DEPTH_SUMS,  /* one pass */
    DEPTH_RANKS, /* two passes, and memory for the values that lie near a percentile */
};

/* Starts zeroed. */
struct summaries {
    enum depth depth;
    int generation_count;
    struct summary *groups;
};

/* False, leaving *out as it was, if interrupted. */
bool summaries_compute(struct summaries *out, const struct records *records, int generation_count,
                       enum quantity quantity, struct rows rows, enum depth depth,
                       const struct interrupt *interrupt);

/* generation is GEN_ALL, or below the count given. */
const struct summary *summaries_get(const struct summaries *summaries, int generation);

void summaries_free(struct summaries *summaries);

#endif
