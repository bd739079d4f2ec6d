/* Scales and their ticks, at any resolution. */
#ifndef GCPLOT_PLOT_AXIS_H
#define GCPLOT_PLOT_AXIS_H

#include "base/clock.h"
#include "base/units.h"

struct axis {
    enum unit unit;
    double low;
    double high;
    bool log;
    bool has_zero; /* a log axis that keeps a place for 0 at its start */

    /* Where seconds count from a known time of day. */
    struct clock clock;
    int64_t origin_ns;
};

struct axis axis_linear(enum unit unit, double low, double high);

/*
 * Logarithmic from the smallest value above zero to the largest, with a margin.
 * Linear from 0 where those are too close for that to help.
 */
struct axis axis_log(enum unit unit, double smallest_positive, double largest, bool has_zero);

/* From 0 at the start to 1 at the end; beyond those for a value that is off the axis. */
double axis_position(const struct axis *axis, double value);
double axis_value(const struct axis *axis, double position);

/* Which of count equal bins a value falls in; the nearest if it is off the axis. */
int axis_bin(const struct axis *axis, double value, int count);

/* Whether round values are powers of two, and not of ten. */
bool unit_is_binary(enum unit unit);

enum { TICKS_MAX = 40 };

struct tick {
    double value;
    struct label label;
    struct label clock_label; /* empty unless the axis tells the time */
};

/* Ticks at round values, at most about `wanted`. Returns how many. */
size_t axis_ticks(const struct axis *axis, double wanted, struct tick ticks[TICKS_MAX]);

#endif
