/*
 * A borrowed run of bytes: not NUL-terminated, and in no particular encoding.
 *
 * The eat_ functions treat one as a cursor. They move it past what they match and return true,
 * or leave it alone and return false.
 */
#ifndef GCPLOT_BASE_TEXT_H
#define GCPLOT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *ptr;
    size_t len;
};

/* For printf's "%.*s". */
#define TEXT_ARG(text) (int)(text).len, (text).len ? (text).ptr : ""

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool is_word(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *begin, const char *end)
{
    return (struct text){begin, (size_t)(end - begin)};
}

/* The first count bytes, or all if there are fewer. */
static inline struct text text_head(struct text text, size_t count)
{
    return (struct text){text.ptr, count < text.len ? count : text.len};
}

/* All but the first count bytes. */
static inline struct text text_drop(struct text text, size_t count)
{
    if (count > text.len)
        count = text.len;
    return count ? (struct text){text.ptr + count, text.len - count} : text;
}

/* For a count above 0 that is known to fit. */
static inline void text_advance(struct text *cursor, size_t count)
{
    cursor->ptr += count;
    cursor->len -= count;
}

/* The first byte, or NUL. */
static inline char text_first(struct text text)
{
    return (char)(text.len ? text.ptr[0] : '\0');
}

static inline bool text_same(struct text a, struct text b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool text_equals(struct text text, const char *literal)
{
    return text_same(text, text_of(literal));
}

static inline bool text_starts(struct text text, const char *literal)
{
    size_t len = strlen(literal);
    return text.len >= len && (len == 0 || memcmp(text.ptr, literal, len) == 0);
}

static inline bool text_ends(struct text text, const char *literal)
{
    size_t len = strlen(literal);
    return text.len >= len && text_equals(text_drop(text, text.len - len), literal);
}

static inline bool eat(struct text *cursor, const char *literal)
{
    if (!text_starts(*cursor, literal))
        return false;
    if (*literal)
        text_advance(cursor, strlen(literal));
    return true;
}

static inline bool eat_char(struct text *cursor, char c)
{
    if (cursor->len == 0 || cursor->ptr[0] != c)
        return false;
    text_advance(cursor, 1);
    return true;
}

/* Returns the leading bytes that pass the test, which may be none. */
static inline struct text eat_while(struct text *cursor, bool (*test)(char))
{
    size_t count = 0;
    while (count < cursor->len && test(cursor->ptr[count]))
        count++;
    struct text eaten = {cursor->ptr, count};
    if (count)
        text_advance(cursor, count);
    return eaten;
}

static inline bool eat_blanks(struct text *cursor)
{
    return eat_while(cursor, is_blank).len > 0;
}

/* Moves past the first occurrence of literal. */
bool eat_through(struct text *cursor, const char *literal);

/* Returns what precedes the first separator, or everything, and moves past both. */
struct text eat_field(struct text *cursor, char separator);

/* The first occurrence, or NULL. */
const char *text_find(struct text text, const char *literal);
const char *text_find_last(struct text text, const char *literal);

static inline bool text_contains(struct text text, const char *literal)
{
    return text_find(text, literal) != NULL;
}

bool text_equals_nocase(struct text text, const char *literal);
bool text_contains_nocase(struct text text, const char *literal);

/* Without blanks at either end. */
static inline struct text text_trim(struct text text)
{
    eat_blanks(&text);
    while (text.len && is_blank(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

/* Up to and including the last such byte; empty if there is none. */
struct text text_through_last(struct text text, char byte);

/* Of lines that end in LF: the last, without its LF. */
struct text text_last_line(struct text lines);

/* A NUL-terminated copy for the caller to free. */
char *text_copy(struct text text);

/* Edits (insert, delete, replace, swap) between two short names; for "did you mean". */
size_t edit_distance(const char *a, const char *b);

#endif
