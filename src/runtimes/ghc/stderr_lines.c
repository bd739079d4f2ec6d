#include "runtimes/ghc/stderr_lines.h"

#include "base/mem.h"
#include "base/number.h"

/* Of a column of bytes, and of the first time in a row with the blank before it. */
enum { BYTES_WIDTH = 9, SECONDS_WIDTH = 7 };

/* The last row leaves two columns of bytes empty. */
#define EMPTY_COLUMNS "                    "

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

static bool eat_last_blanks(struct text *cursor, size_t count)
{
    for (; count && text_ends(*cursor, " "); count--)
        cursor->len--;
    return count == 0;
}

static bool eat_last_padding(struct text *cursor, struct text column, size_t width)
{
    return eat_last_blanks(cursor, width - size_min(width, column.len));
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
    if (!eat_last_padding(&rest, column, shape[-1] == 's' ? SECONDS_WIDTH : BYTES_WIDTH))
        return false;
    *cursor = rest;
    return true;
}

/* Exactly as the runtime prints it, since any program may print numbers: whole machine words. */
static bool eat_last_bytes(struct text *cursor)
{
    struct text column = eat_last(cursor, is_digit);
    struct text digits = column;
    uint64_t bytes = 0;
    return eat_u64(&digits, &bytes) && bytes % 4 == 0 &&
           eat_last_padding(cursor, column, BYTES_WIDTH);
}

static bool eat_last_half_row(struct text *cursor)
{
    if (text_ends(*cursor, EMPTY_COLUMNS))
        return eat_last_blanks(cursor, strlen(EMPTY_COLUMNS)) && eat_last_bytes(cursor);
    return eat_last_bytes(cursor) && eat_last_blanks(cursor, 1) && eat_last_bytes(cursor) &&
           eat_last_blanks(cursor, 1) && eat_last_bytes(cursor);
}

struct text ghc_without_half_rows(struct text text)
{
    for (struct text rest = text; eat_last_half_row(&rest);)
        text = rest;
    return text;
}

static bool find_row(struct text line, struct ghc_line *found)
{
    const char *label = text_ends(line, ")") ? text_find_last(line, "  (Gen: ") : NULL;
    if (!label)
        return false;
    struct text before = text_between(line.ptr, label);
    struct text elapsed;
    bool is_whole = eat_last_columns(&before, "nnssssnnn", &elapsed);
    if (!is_whole && !eat_last_columns(&before, "nnssss", &elapsed))
        return false;
    *found = (struct ghc_line){.kind = is_whole ? GHC_ROW : GHC_ROW_END, .log_start = before.len};
    eat_scaled(&elapsed, 9, &found->elapsed_ns);
    return true;
}

/* What was allocated after the last collection, and two times of 0. */
static bool find_last_row(struct text line, struct ghc_line *found)
{
    struct text before = line;
    struct text seconds;
    if (!text_contains(line, "     0.00") || !eat_last_columns(&before, "ssn", &seconds) ||
        !text_contains(text_drop(line, before.len), EMPTY_COLUMNS))
        return false;
    *found = (struct ghc_line){.kind = GHC_SUMMARY, .log_start = before.len};
    return true;
}

static bool find_words(struct text line, const char *words, enum ghc_line_kind kind,
                       struct ghc_line *found)
{
    const char *start = text_find(line, words);
    if (start)
        *found = (struct ghc_line){.kind = kind, .log_start = (size_t)(start - line.ptr)};
    return start != NULL;
}

static bool is_in_summary(struct text line)
{
    static const char *const words[] = {" bytes ", " memory in use", "Tot time", "  Gen ",
                                        "  TASKS", "  SPARKS",       " elapsed", "work balance"};
    for (size_t i = 0; is_blank(text_first(line)) && i < COUNT_OF(words); i++) {
        if (text_contains(line, words[i]))
            return true;
    }
    return ghc_without_half_rows(line).len == 0;
}

/* Up to 8.4 the threaded runtime adds these counters. */
static bool is_counter(struct text line)
{
    return text_starts(line, "gc_alloc_block_sync: ") || text_starts(line, "whitehole_") ||
           (text_starts(line, "gen[") && text_contains(line, "].sync: "));
}

static bool trails(const struct ghc_stage *stage, struct text line)
{
    return is_counter(line) ||
           (stage->previous == GHC_LAST && ghc_without_half_rows(line).len == 0) ||
           (stage->previous == GHC_REFUSAL && text_ends(line, " to enable them."));
}

static struct ghc_line classify_in_summary(struct text line)
{
    struct ghc_line found = {.kind = GHC_SUMMARY};
    if (text_contains(line, "  Productivity ") && text_contains(line, " of total elapsed"))
        found.kind = GHC_LAST;
    else if (!is_in_summary(line))
        found.kind = GHC_OWN;
    else if (eat_through(&line, "  Total   time ") && eat_through(&line, "(")) {
        eat_blanks(&line);
        eat_scaled(&line, 9, &found.elapsed_ns);
    }
    return found;
}

static struct ghc_line classify(struct ghc_stage *stage, struct text line)
{
    struct ghc_line found = {.kind = GHC_OWN};
    if (find_last_row(line, &found)) {
        stage->open_summaries++;
        return found;
    }
    if (stage->has_no_rows && text_ends(line, " bytes allocated in the heap")) {
        stage->open_summaries++;
        return (struct ghc_line){.kind = GHC_SUMMARY};
    }
    if (find_row(line, &found) ||
        (text_ends(line, "Page Flts") &&
         find_words(line, "    Alloc    Copied     Live", GHC_HEADER, &found)) ||
        find_words(line, "    bytes     bytes     bytes ", GHC_MORE, &found) ||
        find_words(line, "# sync  ", GHC_MORE, &found))
        return found;
    if (text_contains(line, ": Warning: Ignoring GHCRTS "))
        return (struct ghc_line){.kind = GHC_REFUSAL};
    if (trails(stage, line))
        return (struct ghc_line){.kind = GHC_TRAILER};
    return stage->open_summaries ? classify_in_summary(line) : found;
}

struct ghc_line ghc_line_classify(struct ghc_stage *stage, struct text line)
{
    struct ghc_line found = classify(stage, line);
    found.own_length = found.kind == GHC_OWN
                           ? line.len
                           : ghc_without_half_rows(text_head(line, found.log_start)).len;
    stage->open_summaries -= found.kind == GHC_LAST;
    /* Another process's rows may come before the blank line that ends a summary. */
    if (found.kind != GHC_ROW && found.kind != GHC_ROW_END)
        stage->previous = found.kind;
    return found;
}
