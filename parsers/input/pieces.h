/* Cuts a large block of lines into pieces, so that several threads can work on it. */
#ifndef GCPLOT_PARSERS_INPUT_PIECES_H
#define GCPLOT_PARSERS_INPUT_PIECES_H

#include "base/text.h"

enum { PIECE_BYTES = 32 * 1024, PIECES_MAX = 64 };

/* Whether the block is large enough for a thread to save more time than starting it costs. */
static inline bool is_worth_pieces(struct text lines)
{
    return lines.len / PIECE_BYTES >= PIECES_MAX / 4;
}

/*
 * Takes a piece off the front of *lines: PIECE_BYTES, and then the rest of that line. Returns
 * false, taking nothing, unless at least `slack` bytes would remain after it.
 */
static inline bool eat_piece(struct text *lines, size_t slack, struct text *piece)
{
    struct text rest = text_drop(*lines, PIECE_BYTES);
    if (!eat_through(&rest, "\n") || rest.len < slack)
        return false;
    *piece = text_between(lines->ptr, rest.ptr);
    *lines = rest;
    return true;
}

#endif
