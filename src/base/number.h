/* Reading and printing numbers exactly, whatever the locale. Nothing here wraps around. */
#ifndef GCPLOT_BASE_NUMBER_H
#define GCPLOT_BASE_NUMBER_H

#include <stdint.h>

#include "base/text.h"

enum { LARGEST_POWER = 19 };
extern const uint64_t powers_of_ten[LARGEST_POWER + 1];

/* digits x 10^exponent. Digits past the nineteenth are dropped. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
};

/* Digits alone. False if there are none, or if they pass 2^64 - 1. */
bool eat_u64(struct text *cursor, uint64_t *value);

/* Exactly `count` digits, at most nine. */
bool eat_digits(struct text *cursor, size_t count, int *value);

/* [sign] digits [point digits] [e [sign] digits]. Never "nan" or "inf". */
bool eat_decimal_with(struct text *cursor, char point, struct decimal *value);

static inline bool eat_decimal(struct text *cursor, struct decimal *value)
{
    return eat_decimal_with(cursor, '.', value);
}

/* value x 10^power, rounded. False if that is below zero or above 2^63 - 1. */
bool decimal_scale(struct decimal value, int power, uint64_t *scaled);

/* Whether there is no fraction. */
bool decimal_is_whole(struct decimal value);

/* The nearest double to value x 10^power; infinite if there is none. */
double decimal_double(struct decimal value, int power);

/* eat_decimal, then decimal_scale: power 9 reads seconds as nanoseconds. */
bool eat_scaled(struct text *cursor, int power, uint64_t *scaled);

/* eat_decimal, then decimal_double; false unless the result is finite. */
bool eat_double(struct text *cursor, double *value);

/* A short string returned by value. Use as format_exact(x).text, within one expression. */
struct label {
    char text[64];
};

__attribute__((format(printf, 1, 2))) struct label label_printf(const char *format, ...);

/* The fewest digits that read back as the same finite double. */
struct label format_exact(double value);

/* Nanoseconds as seconds, with no digit lost and no trailing zeros. */
struct label format_exact_ns(int64_t ns);

#endif
