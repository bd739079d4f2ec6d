#include "base/units.h"

#include <math.h>

#include "base/mem.h"

/* One way to show a value: in multiples of size, while that stays below limit. */
struct step {
    double size;
    double limit;
    const char *suffix;
};

static const struct step second_steps[] = {
    {1e-9, 999.5, " ns"}, {1e-6, 999.5, " µs"}, {1e-3, 999.5, " ms"},    {1, 599.5, " s"},
    {60, 119.5, " min"},  {3600, 71.95, " h"},  {86400, INFINITY, " d"},
};
static const struct step byte_steps[] = {
    {1, 999.5, " B"},     {KIB, 999.5, " KiB"}, {MIB, 999.5, " MiB"},
    {GIB, 999.5, " GiB"}, {TIB, 999.5, " TiB"}, {TIB * KIB, INFINITY, " PiB"},
};
static const struct step object_steps[] = {
    {1, 999.5, ""},     {1e3, 999.5, " k"},     {1e6, 999.5, " M"},
    {1e9, 999.5, " G"}, {1e12, INFINITY, " T"},
};
static const struct step ratio_steps[] = {{0.01, INFINITY, "%"}};
static const struct step rate_steps[] = {{1e6, INFINITY, "/µs"}};

static const struct {
    const struct step *steps;
    const char *name;
    const char *example;
} units[] = {
    [UNIT_COUNT] = {object_steps, "count", "a count such as 500 or 2k"},
    [UNIT_OBJECTS] = {object_steps, "objects", "a count such as 500 or 2M"},
    [UNIT_SECONDS] = {second_steps, "seconds", "a time such as 10ms (ns, us, ms, s, min, h)"},
    [UNIT_BYTES] = {byte_steps, "bytes", "a size such as 2GiB (B, KiB, MiB, GiB, TiB)"},
    [UNIT_RATIO] = {ratio_steps, "ratio", "a share such as 15% or 0.15"},
    [UNIT_BYTES_PER_SECOND] = {byte_steps, "bytes per second", "a rate such as 100MiB/s"},
    [UNIT_OBJECTS_PER_SECOND] = {rate_steps, "objects per second", "a rate such as 5M/s or 5/us"},
};

const char *unit_example(enum unit unit)
{
    return units[unit].example;
}

const char *unit_name(enum unit unit)
{
    return units[unit].name;
}

struct label format_count(double count)
{
    if (fabs(count) >= 1e19)
        return label_printf("%.3g", count);
    struct label digits = label_printf("%.0f", fabs(count));
    struct label grouped = {""};
    size_t len = strlen(digits.text);
    size_t out = 0;
    if (count <= -0.5)
        grouped.text[out++] = '-';
    for (size_t i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0)
            grouped.text[out++] = ',';
        grouped.text[out++] = digits.text[i];
    }
    return grouped;
}

struct label format_plural(double count, const char *noun)
{
    return label_printf("%s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}

static struct label three_digits(double value)
{
    double size = fabs(value);
    if (size >= 99.95)
        return format_count(value);
    if (size > 0 && size < 1e-4)
        return label_printf("%.2e", value);
    return label_printf("%.*f", size > 0 ? 2 - (int)floor(log10(size / 0.9995)) : 0, value);
}

static struct label shortest_digits(double value)
{
    return fabs(value) >= 1000 ? format_count(value) : label_printf("%.5g", value);
}

static struct label format_with(double value, enum unit unit, struct label (*digits)(double))
{
    if (unit == UNIT_COUNT)
        return value == floor(value) ? format_count(value) : digits(value);
    const struct step *step = units[unit].steps;
    while (fabs(value) / step->size >= step->limit && isfinite(step->limit))
        step++;
    if (value == 0 && unit == UNIT_SECONDS)
        return label_printf("0 s");
    bool whole = unit != UNIT_SECONDS && step->size == 1 && value == floor(value);
    return label_printf("%s%s%s", (whole ? format_count : digits)(value / step->size).text,
                        step->suffix, unit == UNIT_BYTES_PER_SECOND ? "/s" : "");
}

struct label format_value(double value, enum unit unit)
{
    return format_with(value, unit, three_digits);
}

struct label format_tick(double value, enum unit unit)
{
    return format_with(value, unit, shortest_digits);
}

/* A suffix that people type: the value is multiplied by 10^power and by factor. */
struct suffix {
    const char *text;
    enum unit unit;
    int power;
    double factor;
};

static const struct suffix suffixes[] = {
    {"ns", UNIT_SECONDS, -9, 1},
    {"us", UNIT_SECONDS, -6, 1},
    {"µs", UNIT_SECONDS, -6, 1},
    {"μs", UNIT_SECONDS, -6, 1},
    {"ms", UNIT_SECONDS, -3, 1},
    {"s", UNIT_SECONDS, 0, 1},
    {"min", UNIT_SECONDS, 0, 60},
    {"h", UNIT_SECONDS, 0, 3600},
    {"B", UNIT_BYTES, 0, 1},
    {"KiB", UNIT_BYTES, 0, KIB},
    {"KB", UNIT_BYTES, 0, KIB},
    {"MiB", UNIT_BYTES, 0, MIB},
    {"MB", UNIT_BYTES, 0, MIB},
    {"GiB", UNIT_BYTES, 0, GIB},
    {"GB", UNIT_BYTES, 0, GIB},
    {"TiB", UNIT_BYTES, 0, TIB},
    {"TB", UNIT_BYTES, 0, TIB},
    {"k", UNIT_OBJECTS, 3, 1},
    {"M", UNIT_OBJECTS, 6, 1},
    {"G", UNIT_OBJECTS, 9, 1},
    {"%", UNIT_RATIO, -2, 1},
    {"/us", UNIT_OBJECTS_PER_SECOND, 6, 1},
    {"/µs", UNIT_OBJECTS_PER_SECOND, 6, 1},
};

bool parse_value(struct text text, enum unit unit, double *value)
{
    struct decimal number;
    text = text_trim(text);
    if (!eat_decimal(&text, &number))
        return false;
    eat_blanks(&text);
    bool is_rate = unit == UNIT_BYTES_PER_SECOND || unit == UNIT_OBJECTS_PER_SECOND;
    if (is_rate && text_ends(text, "/s")) {
        text.len -= 2;
        unit = unit == UNIT_BYTES_PER_SECOND ? UNIT_BYTES : UNIT_OBJECTS;
    } else if (unit == UNIT_COUNT) {
        unit = UNIT_OBJECTS;
    }
    double result = text.len ? NAN : decimal_double(number, 0);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (suffixes[i].unit == unit && text_equals_nocase(text, suffixes[i].text))
            result = decimal_double(number, suffixes[i].power) * suffixes[i].factor;
    }
    if (isfinite(result))
        *value = result;
    return isfinite(result);
}
