#include "parsers/input/syntax/plain_table.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/parallel.h"
#include "parsers/input/pieces.h"

/*
 * Threads are used only after this many plain rows in succession, because whatever they have parsed
 * beyond a row that is not plain must be thrown away.
 */
enum { STREAK_FOR_THREADS = 20000 };

struct plain_piece {
    struct text lines; /* what is left to read, and PLAIN_SLACK_BYTES of the next piece */
    struct plain_batch *batches;
    size_t count;
    size_t capacity;
};

/* Shared with the worker threads, so the fields that they read must not change while they run. */
struct reading {
    struct plain_table *plain;
    struct table_reader *table;
    struct batch_taker taker;
    struct text *lines;
    size_t row_count;
};

static void read_column(const struct reading *reading, size_t index, struct plain_rows *rows,
                        struct plain_batch *batch)
{
    const struct plain_column *column = &reading->plain->columns[index];
    char follower = (char)(index + 1 < reading->table->width ? reading->table->delimiter : '\n');
    if (!column->wanted)
        plain_rows_skip(rows, follower);
    else if (plain_rows_read(rows, follower, column->power, column->largest,
                             batch->values[column->slot]))
        batch->known |= 1U << column->slot;
}

/* Takes up to `most` rows from the start of *lines. False if the first is not plain. */
static bool read_batch(const struct reading *reading, struct text *lines, size_t most,
                       struct plain_batch *batch)
{
    size_t width = reading->table->width;
    unsigned required = reading->plain->required;
    struct plain_rows rows;
    batch->known = 0;
    plain_rows_find(&rows, *lines, size_min(most, PLAIN_ROWS_MAX));
    for (size_t index = 0; index + 1 < width; index++)
        read_column(reading, index, &rows, batch);
    const struct plain_rows last_fields = rows;
    read_column(reading, width - 1, &rows, batch);
    if (rows.count == 0 || (batch->known & required) != required)
        return false;
    struct field_lengths lengths = NO_FIELD_LENGTHS;
    for (size_t row = 0; row < rows.count; row++)
        field_lengths_add(&lengths, (size_t)(rows.cursors[row] - 1 - last_fields.cursors[row]));
    batch->last_fields = lengths;
    batch->count = rows.count;
    *lines = text_drop(*lines, (size_t)(rows.cursors[rows.count - 1] - lines->ptr));
    return true;
}

static void hand_over(struct reading *reading, const struct plain_batch *batch)
{
    field_lengths_join(&reading->table->last_fields, batch->last_fields);
    reading->taker.take(reading->taker.context, batch);
    reading->row_count += batch->count;
    reading->plain->streak += batch->count;
}

static void read_piece(void *context, size_t index)
{
    const struct reading *reading = context;
    struct plain_piece piece = reading->plain->pieces[index];
    /*
     * Stop after a batch that is not full. Many nearly empty batches would take hundreds of times
     * the memory of their text.
     */
    bool is_full = true;
    for (piece.count = 0; is_full; piece.count++) {
        piece.batches =
            mem_grow(piece.batches, &piece.capacity, piece.count + 1, sizeof *piece.batches);
        if (!read_batch(reading, &piece.lines, PLAIN_ROWS_MAX, &piece.batches[piece.count]))
            break;
        is_full = piece.batches[piece.count].count == PLAIN_ROWS_MAX;
    }
    reading->plain->pieces[index] = piece;
}

static bool use_piece(void *context, size_t index)
{
    struct reading *reading = context;
    const struct plain_piece *piece = &reading->plain->pieces[index];
    for (size_t i = 0; i < piece->count; i++)
        hand_over(reading, &piece->batches[i]);
    *reading->lines = text_drop(*reading->lines, (size_t)(piece->lines.ptr - reading->lines->ptr));
    bool was_all_plain = piece->lines.len == PLAIN_SLACK_BYTES;
    if (!was_all_plain)
        reading->plain->streak = 0;
    return was_all_plain;
}

/* Returns the number of pieces. */
static size_t cut_pieces(struct plain_table *plain, struct text lines)
{
    if (!plain->pieces)
        plain->pieces = mem_zeroed(PIECES_MAX, sizeof *plain->pieces);
    size_t count = 0;
    for (struct text piece; count < PIECES_MAX && eat_piece(&lines, PLAIN_SLACK_BYTES, &piece);)
        plain->pieces[count++].lines = (struct text){piece.ptr, piece.len + PLAIN_SLACK_BYTES};
    return count;
}

size_t plain_table_read(struct plain_table *plain, struct table_reader *table, struct text *lines,
                        struct batch_taker taker)
{
    if (table->decimal_mark != '.' || table->width > PLAIN_WIDTH_MAX)
        return 0;
    struct reading reading = {plain, table, taker, lines, 0};
    struct plain_batch batch;
    /* Batches grow while they succeed, so that little work is lost where few rows are plain. */
    for (size_t most = 2; read_batch(&reading, lines, most, &batch); most = 2 * batch.count) {
        hand_over(&reading, &batch);
        if (plain->streak >= STREAK_FOR_THREADS && is_worth_pieces(*lines))
            parallel_in_order(cut_pieces(plain, *lines), read_piece, use_piece, &reading);
    }
    /* Near the end of the block, a plain row may have been left for lack of slack after it. */
    if (lines->len > PIECE_BYTES)
        plain->streak = 0;
    return reading.row_count;
}

void plain_table_free(struct plain_table *plain)
{
    for (size_t i = 0; plain->pieces && i < PIECES_MAX; i++)
        free(plain->pieces[i].batches);
    free(plain->pieces);
}
