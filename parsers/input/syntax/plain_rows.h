/*
 * A fast path for plain CSV rows: those that hold only bare numbers. Nearly all rows are plain, and
 * parsing them with libcsv would take most of the running time.
 *
 * A batch of rows is read one column at a time. That keeps each loop simple, and lets the processor
 * work on several rows at once. If a row turns out not to be plain, the batch is cut short just
 * before it.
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

/*
 * Starts a batch with up to `most` lines. Fields are read eight bytes at a time, so a line that
 * ends within the last PLAIN_SLACK_BYTES of the text is left out.
 */
void plain_rows_find(struct plain_rows *rows, struct text lines, size_t most);

/* Passes over a column of numbers or empty fields, and the byte that must follow each. */
void plain_rows_skip(struct plain_rows *rows, char follower);

/*
 * Reads the next column into `values`. If `power` is 0 it must hold whole numbers; otherwise it may
 * hold decimals, which are multiplied by 10^power. A value above `largest` is not plain.
 *
 * Returns false if the column is empty in the first row. The batch is cut short at the first row
 * that differs from it in that respect.
 */
bool plain_rows_read(struct plain_rows *rows, char follower, int power, uint64_t largest,
                     uint64_t *values);

#endif
