#include "plot/axis.h"

#include <math.h>

#include "base/mem.h"

/* The part of a log axis that is given to zero. */
static const double zero_gap = 0.07;

struct axis axis_linear(enum unit unit, double low, double high)
{
    return (struct axis){.unit = unit, .low = low, .high = high > low ? high : low + 1};
}

struct axis axis_log(enum unit unit, double smallest_positive, double largest, bool has_zero)
{
    if (!(smallest_positive > 0) || largest < 5 * smallest_positive)
        return axis_linear(unit, 0, largest * 1.05);
    double margin = pow(largest / smallest_positive, 0.02);
    struct axis axis = axis_linear(unit, smallest_positive / margin, largest * margin);
    axis.log = true;
    axis.has_zero = has_zero;
    return axis;
}

double axis_position(const struct axis *axis, double value)
{
    if (!axis->log)
        return (value - axis->low) / (axis->high - axis->low);
    if (value <= 0)
        return 0;
    double start = axis->has_zero ? zero_gap : 0;
    return start + (1 - start) * log(value / axis->low) / log(axis->high / axis->low);
}

double axis_value(const struct axis *axis, double position)
{
    if (!axis->log)
        return axis->low + position * (axis->high - axis->low);
    double start = axis->has_zero ? zero_gap : 0;
    return axis->low * pow(axis->high / axis->low, (position - start) / (1 - start));
}

int axis_bin(const struct axis *axis, double value, int count)
{
    double bin = axis_position(axis, value) * count;
    return bin >= count ? int_max(count - 1, 0) : bin > 0 ? (int)bin : 0;
}

bool unit_is_binary(enum unit unit)
{
    return unit == UNIT_BYTES || unit == UNIT_BYTES_PER_SECOND;
}

static double round_step(enum unit unit, double least)
{
    static const double clock_steps[] = {15,   30,   60,   120,   300,   600,  900,
                                         1800, 3600, 7200, 10800, 21600, 43200};
    if (unit == UNIT_COUNT || unit == UNIT_OBJECTS || unit == UNIT_BYTES)
        least = fmax(least, 1);
    if (unit_is_binary(unit))
        return exp2(ceil(log2(least)));
    if (unit == UNIT_SECONDS && least > 10) {
        for (size_t i = 0; i < COUNT_OF(clock_steps); i++) {
            if (clock_steps[i] >= least)
                return clock_steps[i];
        }
        return 86400 * round_step(UNIT_COUNT, least / 86400);
    }
    double decade = pow(10, floor(log10(least)));
    double factor = least / decade;
    if (unit == UNIT_RATIO && factor > 1 && factor <= 2.5)
        return 2.5 * decade;
    return decade * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

static int decimals_of(double step)
{
    return step >= 1 ? 0 : (int)fmin(9, ceil(-log10(step) - 1e-9));
}

/* Seconds keep one unit along the axis, with the digits that tell neighbours apart. */
static struct label seconds_label(const struct axis *axis, double value, double step)
{
    if (step >= 86400)
        return label_printf("%s d", format_count(value / 86400).text);
    if (step >= 3600)
        return label_printf("%s h", format_count(value / 3600).text);
    if (step >= 60)
        return label_printf("%s min", format_count(value / 60).text);
    if (axis->high >= 1 && axis->high < 1e12)
        return label_printf("%.*f s", decimals_of(step), value);
    if (axis->high >= 1e-3 && axis->high < 1)
        return label_printf("%.*f ms", decimals_of(step * 1e3), value * 1e3);
    return format_tick(value, UNIT_SECONDS);
}

static size_t linear_ticks(const struct axis *axis, double wanted, struct tick *ticks)
{
    double step = round_step(axis->unit, (axis->high - axis->low) / wanted);
    double first = ceil(axis->low / step - 1e-9);
    size_t count = 0;
    for (; count < TICKS_MAX; count++) {
        double value = (first + (double)count) * step + 0.0;
        if (!(value <= axis->high + step * 1e-9))
            break;
        struct tick *tick = &ticks[count];
        *tick = (struct tick){.value = value, .label = format_tick(value, axis->unit)};
        if (axis->unit == UNIT_SECONDS)
            tick->label = seconds_label(axis, value, step);
        double time_ns = (double)axis->origin_ns + value * 1e9;
        if (clock_tells_time(&axis->clock) && fabs(time_ns) < (double)TIME_MAX) {
            tick->clock_label = format_time_of_day(
                &axis->clock, axis->origin_ns + llround(value * 1e9), decimals_of(step));
        }
    }
    return count;
}

static size_t log_ticks(const struct axis *axis, double wanted, struct tick *ticks)
{
    static const double within_decade[] = {1, 2, 5};
    double base = unit_is_binary(axis->unit) ? 2 : 10;
    double powers = log(axis->high / axis->low) / log(base);
    size_t per_power = base == 10 && powers * 3 <= wanted * 1.15 ? 3 : 1;
    int stride = (int)fmax(1, fmin(ceil(powers / wanted - 0.2), 1000));
    int lowest = (int)floor(log(axis->low) / log(base) / stride) * stride;
    size_t count = 0;
    if (axis->has_zero)
        ticks[count++] = (struct tick){.label = label_printf("0")};
    for (size_t i = 0; count < TICKS_MAX; i++) {
        int power = lowest + (int)(i / per_power) * stride;
        double value = pow(base, power) * within_decade[i % per_power];
        if (!(value <= axis->high))
            break;
        if (value >= axis->low)
            ticks[count++] = (struct tick){.value = value, .label = format_tick(value, axis->unit)};
    }
    return count;
}

size_t axis_ticks(const struct axis *axis, double wanted, struct tick ticks[TICKS_MAX])
{
    if (!isfinite(axis->high - axis->low) || !(axis->high > axis->low))
        return 0;
    wanted = fmax(1, fmin(wanted, TICKS_MAX / 2.0));
    return axis->log ? log_ticks(axis, wanted, ticks) : linear_ticks(axis, wanted, ticks);
}
