#include "analysis/join/samples.h"

#include <math.h>

#include "base/mem.h"

/* A counter's value in a sample, from its rises up to there. */
static double counter_at(const double *rises, size_t sample)
{
    double sum = 0;
    for (size_t i = 0; i <= sample; i++)
        sum += rises[i];
    return sum;
}

static const struct interval_series *namesake(const struct intervals *intervals,
                                              const struct interval_series *series)
{
    for (size_t i = 0; series->is_counter && i < intervals->series_count; i++) {
        if (metric_same(intervals->series[i].metric, series->metric))
            return &intervals->series[i];
    }
    return NULL;
}

double collections_by(const struct intervals *intervals, size_t sample)
{
    const double *all = intervals_find(intervals, metric_collections(GEN_ALL));
    if (all)
        return counter_at(all, sample);
    double sum = NAN;
    for (size_t i = 0; i < intervals->series_count; i++) {
        if (intervals->series[i].metric.quantity == Q_COLLECTIONS)
            sum = fmax(sum, 0) + counter_at(intervals->series[i].values, sample);
    }
    return sum;
}

size_t count_repeated_samples(const struct intervals *earlier, const struct intervals *later)
{
    size_t from = earlier->count;
    while (from > 0 && earlier->ends_ns[from - 1] >= later->ends_ns[0])
        from--;
    size_t count = size_min(earlier->count - from, later->count);
    for (size_t i = 0; i < count; i++) {
        if (earlier->ends_ns[from + i] != later->ends_ns[i])
            return 0;
    }
    bool agree = count > 0 && later->ends_ns[0] != TIME_NONE &&
                 collections_by(earlier, from) == collections_by(later, 0) &&
                 collections_by(earlier, from + count - 1) == collections_by(later, count - 1);
    return agree ? count : 0;
}

bool samples_fit_inside(const struct intervals *outer, const struct intervals *later)
{
    size_t last = later->count - 1;
    size_t after = 0;
    while (after < outer->count && outer->ends_ns[after] < later->ends_ns[0])
        after++;
    return after > 0 && after < outer->count && later->ends_ns[last] < outer->ends_ns[after] &&
           collections_by(outer, after - 1) <= collections_by(later, 0) &&
           collections_by(later, last) <= collections_by(outer, after);
}

bool counters_go_on(const struct intervals *earlier, const struct intervals *later)
{
    for (size_t i = 0; i < later->series_count; i++) {
        const struct interval_series *before = namesake(earlier, &later->series[i]);
        if (before && later->series[i].values[0] < before->counter)
            return false;
    }
    return collections_by(later, 0) > 0;
}

bool start_too_high_to_be_new(const struct intervals *earlier, const struct intervals *later)
{
    const struct intervals *paced = later->count > 1 ? later : earlier;
    size_t last = paced->count - 1;
    double pace = (collections_by(paced, last) - collections_by(paced, 0)) /
                  (double)(paced->ends_ns[last] - paced->ends_ns[0]);
    double silence_ns = (double)(later->ends_ns[0] - earlier->ends_ns[earlier->count - 1]);
    return pace > 0 && collections_by(later, 0) > 1.5 * pace * silence_ns;
}

void append_samples(struct intervals *to, const struct intervals *later, size_t first)
{
    for (size_t sample = first; sample < later->count; sample++) {
        intervals_add(to, later->ends_ns[sample]);
        for (const struct interval_series *series = later->series;
             series < later->series + later->series_count; series++) {
            /* A first sample's rises and means are since the process began. */
            bool is_since_start = sample == 0 && series->metric.statistic == STAT_MEAN;
            if (series->is_counter && sample == 0)
                intervals_set_counter(to, series->metric, series->values[0]);
            else if (!is_since_start)
                intervals_set(to, series->metric, series->values[sample]);
        }
    }
    for (size_t i = 0; first < later->count && i < to->series_count; i++) {
        const struct interval_series *latest = namesake(later, &to->series[i]);
        to->series[i].counter = latest ? latest->counter : NAN;
    }
}
