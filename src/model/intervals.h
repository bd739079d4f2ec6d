/*
 * What happened between samples of a runtime's cumulative counters. Intervals give timelines, but
 * no percentiles. The first starts with the process. Zeroed intervals are empty.
 */
#ifndef GCPLOT_MODEL_INTERVALS_H
#define GCPLOT_MODEL_INTERVALS_H

#include "base/clock.h"
#include "model/metric.h"

struct interval_series {
    struct metric metric;
    double *values; /* in base units; NaN where unknown */
    bool is_counter;
    double counter; /* the cumulative value last seen, or NaN */
};

struct intervals {
    size_t count;
    size_t capacity;
    int64_t *ends_ns; /* on the run's clock, or TIME_NONE */
    struct interval_series *series;
    size_t series_count;
};

/* Opens the interval that ends with a new sample. */
void intervals_add(struct intervals *intervals, int64_t end_ns);

/* Gives the latest interval a value of its own, such as the heap's size at its end. */
void intervals_set(struct intervals *intervals, struct metric metric, double value);

/* Gives the latest interval the rise of a cumulative counter since the sample before. */
void intervals_set_counter(struct intervals *intervals, struct metric metric, double cumulative);

/* One value for each interval, or NULL. */
const double *intervals_find(const struct intervals *intervals, struct metric metric);

void intervals_free(struct intervals *intervals);

#endif
