/*
 * A short path for CSV rows of bare numbers, which are nearly all rows, and on which libcsv would
 * spend most of the time.
 *
 * Many rows are read at once, a column at a time: each loop then has one simple job, and no row
 * waits for the one before it. A row that turns out not to be plain is dropped with all after it.
 */
#ifndef GCPLOT_PARSERS_INPUT_SYNTAX_PLAIN_ROWS_H
#define GCPLOT_PARSERS_INPUT_SYNTAX_PLAIN_ROWS_H

#include <stdint.h>

#include "base/text.h"

enum { PLAIN_ROWS_MAX = 128, PLAIN_SLACK_BYTES = 8 };

struct plain_rows {
    size_t count;
    const char *cursors[PLAIN_ROWS_MAX]; /* at each row's next field */
};

/* Takes up to `most` lines. Fields are read a word at a time, so none ends within the slack. */
void plain_rows_find(struct plain_rows *rows, struct text lines, size_t most);

/* Passes over a column of numbers or empty fields, and the byte that must follow each. */
void plain_rows_skip(struct plain_rows *rows, char follower);

/*
 * Reads a column of whole numbers, or with a power above 0, of decimals times 10^power.
 * False if the column is empty. The first row decides that, and rows that differ are not plain.
 */
bool plain_rows_read(struct plain_rows *rows, char follower, int power, uint64_t largest,
                     uint64_t *values);

#endif
