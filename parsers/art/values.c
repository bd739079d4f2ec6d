#include "parsers/art/values.h"

#include "base/number.h"
#include "model/column.h"
#include "model/metric.h"

enum { GIGABYTE_SHIFT = 30 };

bool art_eat_count(struct text *cursor, uint64_t *count)
{
    struct text rest = *cursor;
    if (!eat_u64(&rest, count) || *count > VALUE_MAX)
        return false;
    *cursor = rest;
    return true;
}

/* The size is *count << *shift. */
static bool eat_size_parts(struct text *cursor, uint64_t *count, int *shift)
{
    if (!eat_u64(cursor, count))
        return false;
    *shift = eat_char(cursor, 'K')   ? 10
             : eat_char(cursor, 'M') ? 20
             : eat_char(cursor, 'G') ? GIGABYTE_SHIFT
                                     : 0;
    return eat_char(cursor, 'B');
}

bool art_eat_size(struct text *cursor, uint64_t *bytes)
{
    struct text rest = *cursor;
    uint64_t count = 0;
    int shift = 0;
    if (!eat_size_parts(&rest, &count, &shift) || count > VALUE_MAX >> shift)
        return false;
    *bytes = count << shift;
    *cursor = rest;
    return true;
}

bool art_eat_freed_size(struct text *cursor, uint64_t *bytes)
{
    if (art_eat_size(cursor, bytes))
        return true;
    struct text rest = *cursor;
    uint64_t count = 0;
    int shift = 0;
    bool negative = eat_char(&rest, '-');
    if (!eat_size_parts(&rest, &count, &shift))
        return false;
    /* From Android 12 the sign is lost, and the size is just short of 2^64. */
    bool wrapped = shift == GIGABYTE_SHIFT && count >> (63 - GIGABYTE_SHIFT) == 1;
    if (!negative && !wrapped)
        return false;
    *bytes = 0;
    *cursor = rest;
    return true;
}

/* The power of ten that turns the unit into nanoseconds, or -1. */
static int eat_time_unit(struct text *cursor)
{
    if (eat(cursor, "ms"))
        return 6;
    if (eat(cursor, "us"))
        return 3;
    if (eat(cursor, "ns"))
        return 0;
    return eat_char(cursor, 's') ? 9 : -1;
}

bool art_eat_duration(struct text *cursor, uint64_t *ns)
{
    struct text rest = *cursor;
    struct decimal number;
    if (!is_digit(text_first(rest)) || !eat_decimal(&rest, &number))
        return false;
    bool is_zero = rest.ptr == cursor->ptr + 1 && number.digits == 0 && text_first(rest) != '.';
    int power = eat_time_unit(&rest);
    if ((power < 0 && !is_zero) || !decimal_scale(number, power < 0 ? 0 : power, ns) ||
        *ns > VALUE_MAX)
        return false;
    *cursor = rest;
    return true;
}

bool art_eat_pauses(struct text *cursor, char separator, uint64_t *ns)
{
    struct text rest = *cursor;
    *ns = 0;
    do {
        uint64_t pause_ns = 0;
        eat_blanks(&rest);
        if (!art_eat_duration(&rest, &pause_ns) || pause_ns > VALUE_MAX - *ns)
            return false;
        *ns += pause_ns;
    } while (eat_char(&rest, separator));
    *cursor = rest;
    return true;
}

int art_generation_of(struct text collector)
{
    return text_starts(collector, "young") || text_starts(collector, "sticky") ? GEN_YOUNG
                                                                               : GEN_FULL;
}
