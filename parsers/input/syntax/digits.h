/* Parses digits eight at a time, for the fast paths of formats that are mostly numbers. */
#ifndef GCPLOT_PARSERS_INPUT_SYNTAX_DIGITS_H
#define GCPLOT_PARSERS_INPUT_SYNTAX_DIGITS_H

#include "base/number.h"

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* One more digit than is sure to fit in 64 bits, so that callers can detect an overlong number. */
enum { SCANNED_DIGITS_MAX = LARGEST_POWER + 1 };

/* Reads eight bytes, with the first as the lowest. Compilers turn this into a single load. */
static inline uint64_t little_endian_word(const char *at)
{
    const unsigned char *b = (const unsigned char *)at;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/*
 * Turns eight bytes, each holding 0 to 9, into the number that they spell. It joins neighbouring
 * digits into pairs, the pairs into fours, and the fours into the result.
 */
static inline uint64_t join_eight_digits(uint64_t word)
{
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/*
 * Appends the digits at `at` to *value, and returns how many there were. More than nineteen digits
 * in all may overflow *value.
 *
 * It always reads eight bytes, so those must be readable. After eight digits it goes on to the
 * first byte that is not a digit, or to SCANNED_DIGITS_MAX. Shorter numbers are parsed without a
 * branch on their length, which the processor could not predict.
 */
static inline size_t scan_digits(const char *at, uint64_t *value)
{
    uint64_t word = little_endian_word(at) ^ EVERY_BYTE('0');
    uint64_t others = (word | (word + EVERY_BYTE(0x80 - 10))) & EVERY_BYTE(0x80);
    if (others) {
        unsigned count = (unsigned)__builtin_ctzll(others) / 8;
        *value = *value * powers_of_ten[count] + join_eight_digits(word << (56 - 8 * count) << 8);
        return count;
    }
    size_t count = 8;
    *value = *value * 100000000 + join_eight_digits(word);
    for (; count < SCANNED_DIGITS_MAX && is_digit(at[count]); count++)
        *value = *value * 10 + (uint64_t)(at[count] - '0');
    return count;
}

#endif
