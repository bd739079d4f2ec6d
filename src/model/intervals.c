#include "model/intervals.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

void intervals_add(struct intervals *intervals, int64_t end_ns)
{
    size_t old_capacity = intervals->capacity;
    size_t latest = intervals->count++;
    intervals->ends_ns =
        mem_grow(intervals->ends_ns, &intervals->capacity, intervals->count, sizeof(int64_t));
    intervals->ends_ns[latest] = end_ns;
    for (size_t i = 0; i < intervals->series_count; i++) {
        struct interval_series *series = &intervals->series[i];
        if (intervals->capacity != old_capacity)
            series->values = mem_resize(series->values, intervals->capacity, sizeof(double));
        series->values[latest] = NAN;
    }
}

static struct interval_series *find(const struct intervals *intervals, struct metric metric)
{
    for (size_t i = 0; i < intervals->series_count; i++) {
        if (metric_same(intervals->series[i].metric, metric))
            return &intervals->series[i];
    }
    return NULL;
}

static struct interval_series *find_or_add(struct intervals *intervals, struct metric metric)
{
    assert(intervals->count > 0);
    struct interval_series *series = find(intervals, metric);
    if (series)
        return series;
    intervals->series = mem_resize(intervals->series, intervals->series_count + 1, sizeof *series);
    series = &intervals->series[intervals->series_count++];
    series->metric = metric;
    series->is_counter = false;
    series->counter = intervals->count == 1 ? 0 : NAN;
    series->values = mem_resize(NULL, intervals->capacity, sizeof(double));
    for (size_t i = 0; i < intervals->count; i++)
        series->values[i] = NAN;
    return series;
}

void intervals_set(struct intervals *intervals, struct metric metric, double value)
{
    find_or_add(intervals, metric)->values[intervals->count - 1] = value;
}

void intervals_set_counter(struct intervals *intervals, struct metric metric, double cumulative)
{
    struct interval_series *series = find_or_add(intervals, metric);
    double rise = cumulative - series->counter;
    series->values[intervals->count - 1] = rise >= 0 ? rise : NAN;
    series->is_counter = true;
    series->counter = cumulative;
}

const double *intervals_find(const struct intervals *intervals, struct metric metric)
{
    const struct interval_series *series = find(intervals, metric);
    return series ? series->values : NULL;
}

void intervals_free(struct intervals *intervals)
{
    for (size_t i = 0; i < intervals->series_count; i++)
        free(intervals->series[i].values);
    free(intervals->series);
    free(intervals->ends_ns);
    *intervals = (struct intervals){0};
}
