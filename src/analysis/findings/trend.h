/*
 * Whether a level keeps rising. Values are added in order, and any number of them are kept as a few
 * dozen points, each the lowest of its stretch: what is held for good shows in the troughs, and
 * work in progress in the peaks. A zeroed trend is empty.
 */
#ifndef GCPLOT_ANALYSIS_TREND_H
#define GCPLOT_ANALYSIS_TREND_H

#include <stdbool.h>
#include <stddef.h>

enum { TREND_POINTS_MAX = 64, TREND_FEWEST = 5 };

struct trend_point {
    size_t index; /* the caller's name for the value */
    double value;
    double x; /* for the caller to fill in, after trend_finish */
};

struct trend {
    struct trend_point points[TREND_POINTS_MAX];
    size_t count;
    unsigned halvings; /* each point stands for 2^halvings values */
    size_t pending_count;
    struct trend_point pending;
};

void trend_add(struct trend *trend, size_t index, double value);
void trend_finish(struct trend *trend);

struct rise_terms {
    double least;       /* a smaller rise does not count */
    bool may_level_off; /* because it has met a limit */
};

/* The point from which the level rises to the last one, or NULL. */
const struct trend_point *trend_rise(const struct trend *trend, struct rise_terms terms);

#endif
