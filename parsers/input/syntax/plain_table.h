/*
 * Reads a table's plain rows (see plain_rows.h) in batches. After a long stretch of plain rows, the
 * rest of the input is cut into pieces, which several threads parse at once.
 */
#ifndef GCPLOT_PARSERS_INPUT_SYNTAX_PLAIN_TABLE_H
#define GCPLOT_PARSERS_INPUT_SYNTAX_PLAIN_TABLE_H

#include "parsers/input/syntax/plain_rows.h"
#include "parsers/input/syntax/table_reader.h"

enum { PLAIN_WIDTH_MAX = 32, PLAIN_SLOTS = 8 };

struct plain_column {
    bool wanted;
    int slot;  /* where its values go in a batch */
    int power; /* this and largest are as for plain_rows_read */
    uint64_t largest;
};

/* Consecutive rows that all have values in the same columns. */
struct plain_batch {
    size_t count;
    unsigned known; /* a bit for each slot that has values */
    struct field_lengths last_fields;
    uint64_t values[PLAIN_SLOTS][PLAIN_ROWS_MAX];
};

/* Zero it, then set the columns and what is required. */
struct plain_table {
    struct plain_column columns[PLAIN_WIDTH_MAX];
    unsigned required; /* the slots without which a row is not plain */
    size_t streak;     /* rows since the last that was not plain */
    struct plain_piece *pieces;
};

struct batch_taker {
    void (*take)(void *context, const struct plain_batch *batch);
    void *context;
};

/*
 * Takes the plain rows from the start of *lines, and returns their number. The taker is called on
 * this thread, in the order of the rows. `table` has read the header, and reads all other rows.
 */
size_t plain_table_read(struct plain_table *plain, struct table_reader *table, struct text *lines,
                        struct batch_taker taker);

void plain_table_free(struct plain_table *plain);

#endif
