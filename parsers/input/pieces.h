/* Many lines, cut into pieces for several threads to work on. */
#ifndef GCPLOT_PARSERS_INPUT_PIECES_H
#define GCPLOT_PARSERS_INPUT_PIECES_H

#include "base/text.h"

enum { PIECE_BYTES = 32 * 1024, PIECES_MAX = 64 };

/* With less, starting a thread costs more than it saves. */
static inline bool is_worth_pieces(struct text lines)
{
    return lines.len / PIECE_BYTES >= PIECES_MAX / 4;
}

/* Takes a little over PIECE_BYTES of whole lines, if they and `slack` more bytes are there. */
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
