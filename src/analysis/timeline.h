/*
 * A run's collections along an x axis: seconds into the run where it has a time axis, and otherwise
 * their numbers from 1. Finding the largest value of any stretch is quick, however long it is.
 */
#ifndef GCPLOT_ANALYSIS_TIMELINE_H
#define GCPLOT_ANALYSIS_TIMELINE_H

#include "analysis/analysis.h"

/* A stretch of the x axis, ends included. */
struct span {
    double low;
    double high;
};

double timeline_x(const struct run *run, size_t row);
double timeline_mark_x(const struct run *run, const struct mark *mark);

/* The whole axis, from the start of the process to its end where those are known. */
struct span timeline_span(const struct run *run);

/* The number of rows that lie before x. */
size_t timeline_rows_before(const struct run *run, double x);
struct rows timeline_rows_in(const struct run *run, struct span span);

/* In base units; NaN if no row of the generation has the quantity. The analysis must be whole. */
double timeline_max(struct analysis *analysis, enum quantity quantity, int generation,
                    struct rows rows);

/*
 * The row with the next largest value after row `after`, or with the largest if that is NO_ROW.
 * Equal values come in row order. Generations with a bit set in `hidden` are passed over.
 * NO_ROW when there are no more.
 */
size_t timeline_next_largest(struct analysis *analysis, enum quantity quantity, uint64_t hidden,
                             size_t after);

/* The same among some rows. */
size_t timeline_next_largest_in(struct analysis *analysis, enum quantity quantity, uint64_t hidden,
                                struct rows among, size_t after);

static inline bool generation_is_hidden(uint64_t hidden, int generation)
{
    return generation >= 0 && generation < GENERATIONS_MAX && (hidden >> generation & 1);
}

#endif
