#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPONENT_LIMIT = 100000 };

const uint64_t powers_of_ten[LARGEST_POWER + 1] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

bool digits_fit_u64(struct text digits)
{
    static const char largest[] = "18446744073709551615";
    while (eat_char(&digits, '0'))
        continue;
    size_t most = strlen(largest);
    return digits.len < most || (digits.len == most && memcmp(digits.ptr, largest, most) <= 0);
}

static inline size_t take_digits(struct text *cursor, bool fraction, struct decimal *value)
{
    size_t count = 0;
    for (; is_digit(text_first(*cursor)); text_advance(cursor, 1), count++) {
        if (value->digits < powers_of_ten[LARGEST_POWER - 1]) {
            value->digits = value->digits * 10 + (uint64_t)(cursor->ptr[0] - '0');
            value->exponent -= fraction && value->exponent > -EXPONENT_LIMIT;
        } else {
            value->exponent += !fraction && value->exponent < EXPONENT_LIMIT;
        }
    }
    return count;
}

static bool take_minus(struct text *cursor)
{
    return !eat_char(cursor, '+') && eat_char(cursor, '-');
}

static void take_exponent(struct text *cursor, struct decimal *value)
{
    struct text rest = *cursor;
    if (!eat_char(&rest, 'e') && !eat_char(&rest, 'E'))
        return;
    bool negative = take_minus(&rest);
    uint64_t power = 0;
    if (!eat_u64(&rest, &power))
        return;
    int bounded = power > EXPONENT_LIMIT ? EXPONENT_LIMIT : (int)power;
    value->exponent += negative ? -bounded : bounded;
    *cursor = rest;
}

bool eat_any_decimal(struct text *cursor, char point, struct decimal *value)
{
    struct text rest = *cursor;
    struct decimal read = {.negative = take_minus(&rest)};
    size_t digits = take_digits(&rest, false, &read);
    if (rest.len > 1 && rest.ptr[0] == point && is_digit(rest.ptr[1])) {
        rest = text_drop(rest, 1);
        digits += take_digits(&rest, true, &read);
    }
    if (digits == 0)
        return false;
    take_exponent(&rest, &read);
    *cursor = rest;
    *value = read;
    return true;
}

bool decimal_scale_any(struct decimal value, int power, uint64_t *scaled)
{
    int exponent = value.exponent + power;
    uint64_t result = 0;
    if (value.digits == 0 || exponent < -LARGEST_POWER) {
        result = 0;
    } else if (exponent < 0) {
        uint64_t divisor = powers_of_ten[-exponent];
        result = value.digits / divisor + (value.digits % divisor >= divisor / 2);
    } else if (exponent > LARGEST_POWER ||
               __builtin_mul_overflow(value.digits, powers_of_ten[exponent], &result)) {
        return false;
    }
    if (result > INT64_MAX || (value.negative && value.digits != 0))
        return false;
    *scaled = result;
    return true;
}

bool decimal_is_whole(struct decimal value)
{
    if (value.exponent >= 0 || value.digits == 0)
        return true;
    return value.exponent >= -LARGEST_POWER && value.digits % powers_of_ten[-value.exponent] == 0;
}

double decimal_double(struct decimal value, int power)
{
    int exponent = value.exponent + power;
    double magnitude = 0;
    if (value.digits < (UINT64_C(1) << 53) && abs(exponent) <= LARGEST_POWER) {
        /* Both operands are exact, so one operation rounds correctly. */
        double scale = (double)powers_of_ten[abs(exponent)];
        magnitude = exponent < 0 ? (double)value.digits / scale : (double)value.digits * scale;
    } else {
        /* Written without a decimal point, which is all that a locale could change. */
        magnitude = strtod(label_printf("%" PRIu64 "e%d", value.digits, exponent).text, NULL);
    }
    return value.negative && magnitude > 0 ? -magnitude : magnitude;
}

bool eat_scaled(struct text *cursor, int power, uint64_t *scaled)
{
    struct text rest = *cursor;
    struct decimal value;
    if (!eat_decimal(&rest, &value) || !decimal_scale(value, power, scaled))
        return false;
    *cursor = rest;
    return true;
}

bool eat_double(struct text *cursor, double *value)
{
    struct text rest = *cursor;
    struct decimal read;
    if (!eat_decimal(&rest, &read))
        return false;
    double number = decimal_double(read, 0);
    if (!isfinite(number))
        return false;
    *value = number;
    *cursor = rest;
    return true;
}

struct label label_printf(const char *format, ...)
{
    struct label label;
    va_list args;
    va_start(args, format);
    vsnprintf(label.text, sizeof label.text, format, args);
    va_end(args);
    return label;
}

struct label format_exact(double value)
{
    if (value == floor(value) && fabs(value) < 1e19)
        return label_printf("%.0f", value + 0.0);
    for (int digits = 15; digits < 17; digits++) {
        struct label label = label_printf("%.*g", digits, value);
        struct text text = text_of(label.text);
        double back = 0;
        if (eat_double(&text, &back) && back == value)
            return label;
    }
    return label_printf("%.17g", value);
}

struct label format_exact_ns(int64_t ns)
{
    uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns;
    struct label label = label_printf("%s%" PRIu64 ".%09" PRIu64, ns < 0 ? "-" : "",
                                      size / powers_of_ten[9], size % powers_of_ten[9]);
    size_t len = strlen(label.text);
    while (label.text[len - 1] == '0')
        len--;
    label.text[len - (label.text[len - 1] == '.')] = '\0';
    return label;
}
