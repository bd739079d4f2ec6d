#include "record/ghc_lines.h"

#include "base/mem.h"
#include "base/number.h"

/* The first column of a row is padded to this width. */
enum { FIRST_WIDTH = 9 };

static struct text eat_last(struct text *cursor, bool (*test)(char))
{
    size_t len = cursor->len;
    while (cursor->len && test(cursor->ptr[cursor->len - 1]))
        cursor->len--;
    return (struct text){cursor->ptr + cursor->len, len - cursor->len};
}

static bool is_in_seconds(char c)
{
    return is_digit(c) || c == '.' || c == '-';
}

/*
 * Takes columns off the end, which `shape` lists from the right: n for a count, s for seconds.
 * What is left is the program's. *seconds is the rightmost such column.
 */
static bool eat_last_columns(struct text *cursor, const char *shape, struct text *seconds)
{
    struct text rest = *cursor;
    struct text column = {0};
    *seconds = text_of("");
    for (; *shape; shape++) {
        eat_last(&rest, is_blank);
        column = eat_last(&rest, *shape == 's' ? is_in_seconds : is_digit);
        if (column.len == 0 || (*shape == 's' && !text_contains(column, ".")))
            return false;
        if (*shape == 's' && seconds->len == 0)
            *seconds = column;
    }
    for (size_t width = column.len; width < FIRST_WIDTH; width++, rest.len--) {
        if (!text_ends(rest, " "))
            return false;
    }
    *cursor = rest;
    return true;
}

bool ghc_line_is_half_row(struct text start)
{
    struct text seconds;
    return eat_last_columns(&start, "nnn", &seconds);
}

static bool find_row(struct text line, struct ghc_line *found)
{
    const char *label = text_ends(line, ")") ? text_find_last(line, "  (Gen: ") : NULL;
    if (!label)
        return false;
    struct text own = text_between(line.ptr, label);
    struct text elapsed;
    if (!eat_last_columns(&own, "nnssssnnn", &elapsed))
        return false;
    *found = (struct ghc_line){GHC_ROW, own.len, 0};
    eat_scaled(&elapsed, 9, &found->elapsed_ns);
    return true;
}

static bool is_in_summary(struct text line)
{
    static const char *const words[] = {" bytes ", " memory in use", "Tot time", "  Gen ",
                                        "  TASKS", "  SPARKS",       " elapsed", "work balance"};
    for (size_t i = 0; is_blank(text_first(line)) && i < COUNT_OF(words); i++) {
        if (text_contains(line, words[i]))
            return true;
    }
    return line.len == 0;
}

/* Up to 8.4 the threaded runtime adds these counters. */
static bool is_counter(struct text line)
{
    return text_starts(line, "gc_alloc_block_sync: ") || text_starts(line, "whitehole_") ||
           (text_starts(line, "gen[") && text_contains(line, "].sync: "));
}

static struct ghc_line classify_in_turn(enum ghc_stage *stage, struct text line)
{
    if (*stage == GHC_IN_SUMMARY && text_starts(line, "  Productivity ")) {
        *stage = GHC_AFTER_SUMMARY;
        return (struct ghc_line){.kind = GHC_LAST};
    }
    if (*stage == GHC_IN_SUMMARY)
        return (struct ghc_line){.kind = is_in_summary(line) ? GHC_MORE : GHC_OWN};
    bool trails = is_counter(line) || (*stage == GHC_AFTER_SUMMARY && line.len == 0) ||
                  (*stage == GHC_AFTER_REFUSAL && text_ends(line, " to enable them."));
    *stage = GHC_AMONG_ROWS;
    return (struct ghc_line){.kind = trails ? GHC_TRAILER : GHC_OWN};
}

struct ghc_line ghc_line_classify(enum ghc_stage *stage, struct text line)
{
    struct ghc_line found = {.kind = GHC_MORE};
    struct text own = line;
    struct text seconds;
    const char *start = NULL;
    if (find_row(line, &found))
        return found;
    if (text_ends(line, "Page Flts") && (start = text_find(line, "    Alloc    Copied     Live"))) {
        found.kind = GHC_HEADER;
    } else if (text_contains(line, "     0.00") && eat_last_columns(&own, "ssn", &seconds) &&
               text_contains(text_drop(line, own.len + FIRST_WIDTH), "                 0.00")) {
        /* What was allocated after the last collection. */
        *stage = GHC_IN_SUMMARY;
        start = line.ptr + own.len;
    } else if (text_contains(line, ": Warning: Ignoring GHCRTS ")) {
        *stage = GHC_AFTER_REFUSAL;
        return (struct ghc_line){.kind = GHC_REFUSAL};
    } else if (!(start = text_find(line, "    bytes     bytes     bytes ")) &&
               !(start = text_find(line, "# sync  "))) {
        found = classify_in_turn(stage, line);
        start = line.ptr + (found.kind == GHC_OWN ? line.len : 0);
    }
    found.own_length = (size_t)(start - line.ptr);
    return found;
}
