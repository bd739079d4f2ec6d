/* Sizes, times and collectors as ART prints them. No value read here exceeds VALUE_MAX. */
#ifndef GCPLOT_PARSERS_ART_VALUES_H
#define GCPLOT_PARSERS_ART_VALUES_H

#include <stdint.h>

#include "base/text.h"

bool art_eat_count(struct text *cursor, uint64_t *count);

/* "9836KB", in powers of 1024. */
bool art_eat_size(struct text *cursor, uint64_t *bytes);

/* The same for bytes freed, which ART can make negative: that counts as 0. */
bool art_eat_freed_size(struct text *cursor, uint64_t *bytes);

/* "105.113ms", or "0" without a unit. */
bool art_eat_duration(struct text *cursor, uint64_t *ns);

/* The sum of one or more durations with the separator between them. */
bool art_eat_pauses(struct text *cursor, char separator, uint64_t *ns);

/* A collector's name is lower-case words. */
static inline bool art_is_in_collector(char c)
{
    return (c >= 'a' && c <= 'z') || c == ' ' || c == '+';
}

int art_generation_of(struct text collector);

#endif
