/* Whether one series of samples of cumulative counters follows on from another. */
#ifndef GCPLOT_ANALYSIS_JOIN_SAMPLES_H
#define GCPLOT_ANALYSIS_JOIN_SAMPLES_H

#include "model/intervals.h"

/* How many of the later samples repeat samples of `earlier`, with the same times and counts. */
size_t count_repeated_samples(const struct intervals *earlier, const struct intervals *later);

/* Whether all the later samples lie between two of `outer`, by their times and by their counts. */
bool samples_fit_inside(const struct intervals *outer, const struct intervals *later);

/* Whether no counter is lower in the first of the later samples than in the last of the earlier. */
bool counters_go_on(const struct intervals *earlier, const struct intervals *later);

/*
 * Whether the later samples start too high to be of a process that began after the earlier ones had
 * ended. It takes two samples in one of the series to know how fast the count rises.
 */
bool start_too_high_to_be_new(const struct intervals *earlier, const struct intervals *later);

/* Appends the later samples from `first` on. */
void append_samples(struct intervals *to, const struct intervals *later, size_t first);

/* The count of all collections in a sample; NaN if it is not known. */
double collections_by(const struct intervals *intervals, size_t sample);

#endif
