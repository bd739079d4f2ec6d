#include "parsers/art/values.h"

#include "model/metric.h"

bool art_eat_count(struct text *cursor, uint64_t *count)
{
    struct text rest = *cursor;
    if (!eat_u64(&rest, count) || *count > VALUE_MAX)
        return false;
    *cursor = rest;
    return true;
}

bool art_eat_negative_size(struct text *cursor)
{
    struct text rest = *cursor;
    uint64_t count = 0;
    int shift = 0;
    bool negative = eat_char(&rest, '-');
    if (!art_eat_size_parts(&rest, &count, &shift))
        return false;
    /* From Android 12 the sign is lost, and the size is just short of 2^64. */
    bool wrapped = shift == GIGABYTE_SHIFT && count >> (63 - GIGABYTE_SHIFT) == 1;
    if (negative || wrapped)
        *cursor = rest;
    return negative || wrapped;
}

int art_generation_of(struct text collector)
{
    return text_starts(collector, "young") || text_starts(collector, "sticky") ? GEN_YOUNG
                                                                               : GEN_FULL;
}
