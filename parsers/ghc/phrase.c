#include "parsers/ghc/phrase.h"

#include "parsers/ghc/totals.h"

static bool eat_grouped(struct text *cursor, double *number)
{
    uint64_t value = 0;
    if (!eat_u64(cursor, &value))
        return false;
    int group = 0;
    for (struct text rest = *cursor; eat_char(&rest, ',') && eat_digits(&rest, 3, &group);) {
        if (value > VALUE_MAX / 1000)
            return false;
        value = value * 1000 + (uint64_t)group;
        *cursor = rest;
    }
    *number = (double)value;
    return value <= VALUE_MAX && !is_digit(text_first(*cursor));
}

static bool eat_seconds(struct text *cursor, double *number)
{
    struct decimal value;
    if (!eat_decimal(cursor, &value) || !ghc_value_is_possible(value, true))
        return false;
    *number = value.digits ? decimal_double(value, 0) : 0;
    return true;
}

bool eat_phrase(struct text *cursor, const char *pattern, double *numbers)
{
    struct text rest = *cursor;
    for (bool matches = true; *pattern; pattern++) {
        if (*pattern == ' ')
            eat_blanks(&rest);
        else if (*pattern == '#')
            matches = eat_grouped(&rest, numbers++);
        else if (*pattern == '%')
            matches = eat_seconds(&rest, numbers++);
        else
            matches = eat_char(&rest, *pattern);
        if (!matches)
            return false;
    }
    *cursor = rest;
    return true;
}

/* The tail of a damaged number must not pass for a number. */
static bool is_inside_word(char c)
{
    return is_word(c) || c == ',' || c == '.' || c == '-' || c == '+' || c == '\'' || c == '/';
}

static bool is_between_words(char c)
{
    return !is_inside_word(c);
}

bool phrase_next_start(struct text *cursor)
{
    eat_while(cursor, is_inside_word);
    eat_while(cursor, is_between_words);
    return cursor->len > 0;
}
