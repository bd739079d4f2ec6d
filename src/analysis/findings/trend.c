#include "analysis/findings/trend.h"

#include <math.h>
#include <stdlib.h>

static struct trend_point lower_of(struct trend_point a, struct trend_point b)
{
    return b.value < a.value ? b : a;
}

void trend_add(struct trend *trend, size_t index, double value)
{
    if (trend->pending_count++ == 0 || value < trend->pending.value)
        trend->pending = (struct trend_point){.index = index, .value = value};
    if (trend->pending_count >> trend->halvings == 0)
        return;
    trend->points[trend->count++] = trend->pending;
    trend->pending_count = 0;
    if (trend->count < TREND_POINTS_MAX)
        return;
    trend->count /= 2;
    trend->halvings++;
    for (size_t i = 0; i < trend->count; i++)
        trend->points[i] = lower_of(trend->points[2 * i], trend->points[2 * i + 1]);
}

/* A stretch that is not full may hold only a peak, so it makes no point of its own. */
void trend_finish(struct trend *trend)
{
    if (trend->pending_count)
        trend->points[trend->count - 1] = lower_of(trend->points[trend->count - 1], trend->pending);
    trend->pending_count = 0;
}

/* Kendall's tau: 1 if every point is above all before it, near 0 for noise. */
static double steadiness(const struct trend_point *points, size_t count)
{
    double balance = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            balance += (points[i].value > points[j].value) - (points[i].value < points[j].value);
    }
    return 2 * balance / (double)(count * (count - 1));
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median slope of all pairs (Theil and Sen), which a step or a spike does not move. */
static double slope_of(const struct trend_point *points, size_t count)
{
    double slopes[TREND_POINTS_MAX * (TREND_POINTS_MAX - 1) / 2];
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (points[i].x > points[j].x)
                slopes[pairs++] = (points[i].value - points[j].value) / (points[i].x - points[j].x);
        }
    }
    qsort(slopes, pairs, sizeof *slopes, ascending);
    return pairs ? slopes[(pairs - 1) / 2] : 0;
}

/* How fast the last part of the points rises, where 1 is as fast as all of them do. */
static double pace_of_last(const struct trend_point *points, size_t count, double part)
{
    const struct trend_point *last = &points[count - 1];
    double length = last->x - points->x;
    size_t first = count - 2;
    while (first > 0 && points[first - 1].x >= last->x - length * part)
        first--;
    return slope_of(points + first, count - first) * length / (last->value - points->value);
}

/*
 * base is the level to pass. The fewer the points, the more is asked of them. A warm-up slows down,
 * by degrees or all at once, so the second half must keep least_pace and the end must not be flat.
 */
static bool rises(const struct trend_point *points, size_t count, double base, double least_pace,
                  struct rise_terms terms)
{
    const struct trend_point *last = &points[count - 1];
    double least = fmax(terms.least, base * (count < 16 ? 0.25 : 0.1));
    if (last->value - base < least || steadiness(points, count) < (count < 7 ? 1 : 0.7))
        return false;
    if (terms.may_level_off)
        return true;
    return slope_of(points, count) * (last->x - points->x) >= least &&
           pace_of_last(points, count, 0.5) >= least_pace &&
           pace_of_last(points, count, 0.25) >= 0.4;
}

const struct trend_point *trend_rise(const struct trend *trend, struct rise_terms terms)
{
    const struct trend_point *points = trend->points;
    size_t count = trend->count;
    if (count < TREND_FEWEST)
        return NULL;
    if (rises(points, count, points->value, 0.65, terms))
        return points;

    /*
     * A rise that starts late must pass all before it, or it is only the last tooth of a saw. Each
     * further try is another chance for noise, so more pace is asked.
     */
    double length = points[count - 1].x - points->x;
    double peak = points->value;
    for (size_t first = 1; first + TREND_FEWEST <= count; first++) {
        peak = fmax(peak, points[first].value);
        if (points[count - 1].x - points[first].x < length / 5)
            break;
        if (first % (1 + count / 12) == 0 && rises(points + first, count - first, peak, 0.8, terms))
            return points + first;
    }
    return NULL;
}
