/* Values with units, as people read and type them. Values are always in base units. */
#ifndef GCPLOT_BASE_UNITS_H
#define GCPLOT_BASE_UNITS_H

#include "base/number.h"

#define KIB 1024.0
#define MIB (KIB * KIB)
#define GIB (MIB * KIB)
#define TIB (GIB * KIB)

enum unit {
    UNIT_COUNT,   /* shown in full: 22,658 */
    UNIT_OBJECTS, /* shown short: 18.3 M */
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_RATIO, /* 1 is 100% */
    UNIT_BYTES_PER_SECOND,
    UNIT_OBJECTS_PER_SECOND, /* shown for each microsecond */
};

/* Three significant digits: "78.0 µs". */
struct label format_value(double value, enum unit unit);

/* For a round value on an axis, without trailing zeros: "10 µs". */
struct label format_tick(double value, enum unit unit);

/* In full, with thousands separated. */
struct label format_count(double count);

/* "1 run", "2 runs"; the noun must take a plain s. */
struct label format_plural(double count, const char *noun);

/*
 * Reads all of text, such as "10ms", "2 GiB" or "15%". A bare number is in base units.
 * KB, MB and GB are powers of 1024, as in every runtime's own output.
 */
bool parse_value(struct text text, enum unit unit, double *value);

/* Of what parse_value has read: a time other than 0 without a unit, so perhaps not of seconds. */
static inline bool is_bare_time(struct text text, enum unit unit, double value)
{
    return unit == UNIT_SECONDS && value != 0 && !is_letter(text.ptr[text.len - 1]);
}

/* What parse_value accepts, for a message: "a time such as 10ms". */
const char *unit_example(enum unit unit);

/* The base unit's name: "seconds", "bytes". */
const char *unit_name(enum unit unit);

#endif
