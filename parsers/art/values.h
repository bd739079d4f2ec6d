/*
 * Sizes, times and collectors as ART prints them. No value read here exceeds VALUE_MAX.
 * Those that every line has are inline: a cursor that stays in registers is several times faster.
 */
#ifndef GCPLOT_PARSERS_ART_VALUES_H
#define GCPLOT_PARSERS_ART_VALUES_H

#include <stdint.h>

#include "base/number.h"
#include "model/records.h"

enum { GIGABYTE_SHIFT = 30 };

bool art_eat_count(struct text *cursor, uint64_t *count);

/* The size is *count << *shift. */
static inline bool art_eat_size_parts(struct text *cursor, uint64_t *count, int *shift)
{
    if (!eat_u64(cursor, count))
        return false;
    *shift = eat_char(cursor, 'K')   ? 10
             : eat_char(cursor, 'M') ? 20
             : eat_char(cursor, 'G') ? GIGABYTE_SHIFT
                                     : 0;
    return eat_char(cursor, 'B');
}

/* "9836KB", in powers of 1024. */
static inline bool art_eat_size(struct text *cursor, uint64_t *bytes)
{
    struct text rest = *cursor;
    uint64_t count = 0;
    int shift = 0;
    if (!art_eat_size_parts(&rest, &count, &shift) || count > VALUE_MAX >> shift)
        return false;
    *bytes = count << shift;
    *cursor = rest;
    return true;
}

bool art_eat_negative_size(struct text *cursor);

/* The same for bytes freed, which ART can make negative: that counts as 0. */
static inline bool art_eat_freed_size(struct text *cursor, uint64_t *bytes)
{
    if (art_eat_size(cursor, bytes))
        return true;
    struct text rest = *cursor;
    if (!art_eat_negative_size(&rest))
        return false;
    *bytes = 0;
    *cursor = rest;
    return true;
}

/* The power of ten that turns the unit into nanoseconds, or -1. */
static inline int art_eat_time_unit(struct text *cursor)
{
    if (eat(cursor, "ms"))
        return 6;
    if (eat(cursor, "us"))
        return 3;
    if (eat(cursor, "ns"))
        return 0;
    return eat_char(cursor, 's') ? 9 : -1;
}

/* "105.113ms", or "0" without a unit. */
static inline bool art_eat_duration(struct text *cursor, uint64_t *ns)
{
    struct text rest = *cursor;
    struct decimal number;
    if (!is_digit(text_first(rest)) || !eat_decimal(&rest, &number))
        return false;
    bool is_zero = rest.ptr == cursor->ptr + 1 && number.digits == 0 && text_first(rest) != '.';
    int power = art_eat_time_unit(&rest);
    if ((power < 0 && !is_zero) || !decimal_scale(number, power < 0 ? 0 : power, ns) ||
        *ns > VALUE_MAX)
        return false;
    *cursor = rest;
    return true;
}

/*
 * One or more durations with the separator between them. They become the collection's stops, which
 * are kept in `room`, and their sum its pause. The log does not say when each began.
 */
static inline bool art_eat_pauses(struct text *cursor, char separator,
                                  struct collection *collection, struct stop room[STOPS_MAX])
{
    struct text rest = *cursor;
    uint64_t sum_ns = 0;
    size_t count = 0;
    do {
        uint64_t length_ns = 0;
        eat_blanks(&rest);
        if (!art_eat_duration(&rest, &length_ns) || length_ns > VALUE_MAX - sum_ns)
            return false;
        sum_ns += length_ns;
        if (count < STOPS_MAX)
            room[count] = (struct stop){TIME_NONE, length_ns};
        count++;
    } while (eat_char(&rest, separator));
    collection_set(collection, Q_PAUSE, sum_ns);
    collection->stops = count <= STOPS_MAX ? (struct stop_list){room, count} : unknown_stops;
    *cursor = rest;
    return true;
}

/* A collector's name is lower-case words. */
static inline bool art_is_in_collector(char c)
{
    return __builtin_expect(c >= 'a' && c <= 'z', 1) || c == ' ' || c == '+';
}

int art_generation_of(struct text collector);

#endif
