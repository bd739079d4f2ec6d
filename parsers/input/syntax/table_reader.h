/*
 * CSV through libcsv, in the dialects that spreadsheets and pandas leave behind: other delimiters,
 * decimal commas, thousands separators and respelt headers. A row is one line.
 */
#ifndef GCPLOT_PARSERS_INPUT_SYNTAX_TABLE_READER_H
#define GCPLOT_PARSERS_INPUT_SYNTAX_TABLE_READER_H

#include <csv.h>

#include "base/error.h"
#include "base/mem.h"
#include "base/number.h"
#include "parsers/input/line.h"

enum { TABLE_NO_COLUMN = -1, TABLE_COLUMN_TWICE = -2 };

struct field_lengths {
    size_t count;
    size_t shortest;
    size_t longest;
};

#define NO_FIELD_LENGTHS ((struct field_lengths){.shortest = SIZE_MAX})

static inline void field_lengths_join(struct field_lengths *lengths, struct field_lengths more)
{
    lengths->count += more.count;
    lengths->shortest = size_min(lengths->shortest, more.shortest);
    lengths->longest = size_max(lengths->longest, more.longest);
}

static inline void field_lengths_add(struct field_lengths *lengths, size_t length)
{
    field_lengths_join(lengths, (struct field_lengths){1, length, length});
}

/* Starts zeroed. */
struct table_reader {
    struct csv_parser parser;
    bool has_parser;
    char delimiter;
    char decimal_mark;  /* NUL until some number has shown it */
    bool behind_prefix; /* the header had a log prefix, so rows have one too */
    size_t width;       /* columns up to the header's last named one */

    /* The line last split. */
    struct buf bytes;
    size_t *ends;
    size_t field_count;
    size_t field_capacity;
    bool is_sentence; /* the line is prose: its commas only separate words or thousands */

    /* the caller adds each whole row's last field here, for table_looks_cut */
    struct field_lengths last_fields;
};

/* If the line is a header with this column, under any delimiter, splits it and starts a table. */
bool table_take_header(struct table_reader *table, const struct line *line, const char *column);

/*
 * Returns the index of the named column in the header that was just taken, or TABLE_NO_COLUMN or
 * TABLE_COLUMN_TWICE. Letter case, blanks, dashes and underscores are ignored.
 */
int table_column(const struct table_reader *table, const char *name);

void table_split(struct table_reader *table, const struct line *line);

/* Returns a field of the line last split, trimmed. It is empty if the line has no such column. */
struct text table_field(const struct table_reader *table, int column);

enum row_shape {
    ROW_WHOLE,
    ROW_FOREIGN, /* empty, a comment, or another program's line */
    ROW_SHORT,
    ROW_LONG,
};

enum row_shape table_row_shape(const struct table_reader *table);

/*
 * Whether a last row that lacks its line end seems to be cut off, because its last field is shorter
 * than that of every earlier row or ends in half an exponent.
 */
bool table_looks_cut(const struct table_reader *table);

/* Empty, or a word such as NA or NaN. */
bool table_is_blank(struct text field);

/*
 * Parses a whole field as a number. "1,234" and "1.234" are ambiguous: they follow the decimal mark
 * of earlier numbers, and may be refused while that is unknown. So read a row's fractions before
 * its counts. `what` completes "expected ..." in the error message.
 */
bool table_number(struct table_reader *table, struct text field, const char *what,
                  struct decimal *value, struct error *err);

/*
 * Like table_number, but multiplies by 10^power and refuses a negative value. If `power` is 0, the
 * number must be whole.
 */
bool table_scaled(struct table_reader *table, struct text field, const char *what, int power,
                  uint64_t *value, struct error *err);

void table_reader_free(struct table_reader *table);

#endif
