/* Whether one stretch of collections follows on from another, and putting stretches in order. */
#ifndef GCPLOT_ANALYSIS_JOIN_ROWS_H
#define GCPLOT_ANALYSIS_JOIN_ROWS_H

#include "model/run.h"

/*
 * How many of the later rows repeat rows of `earlier`, as when a log was saved twice. 0 if none do.
 * All rows must have times, and each stretch must be in order.
 */
size_t count_repeated_rows(const struct records *earlier, const struct records *later,
                           struct rows rows);

/* The longest time from the start of one of the rows to that of the next. */
int64_t longest_silence_ns(const struct records *records, struct rows rows);

void append_rows(struct records *to, const struct records *from, struct rows rows);

/*
 * For a run whose clock goes back, because its rows are newest first or its files were put together
 * in the wrong order: a copy that is in order. NULL if the run needs none, or its stretches do not
 * fit.
 */
struct run *run_in_order(const struct run *run);

#endif
