/*
 * Finds the lines that wake a parser, and splits their prefixes, on other threads while the router
 * feeds earlier lines.
 *
 * Splitting depends on earlier lines, through the context. So a line is only split ahead if that
 * leaves a fork of the context as it was, and the result holds while the real one agrees with it.
 */
#ifndef GCPLOT_PARSERS_INPUT_LINES_LOOKAHEAD_H
#define GCPLOT_PARSERS_INPUT_LINES_LOOKAHEAD_H

#include "parsers/input/lines/prefix.h"
#include "parsers/input/lines/scanner.h"
#include "parsers/input/pieces.h"

struct found_line {
    struct line line; /* its text; and if it is split, its message and prefix */
    uint32_t woken;
    bool is_split;
};

/* No other line of the piece wakes anything. */
struct scanned_piece {
    struct text lines;
    struct found_line *found;
    size_t count;
    size_t capacity;
};

/* Returns false to get no more. */
typedef bool piece_feeder(void *context, const struct scanned_piece *piece);

/* Zero it, then set the scanner. */
struct lookahead {
    const struct scanner *scanner;
    struct prefix_context fork; /* as it was when the current lines were handed over */
    struct scanned_piece pieces[PIECES_MAX];
};

/* Feeds pieces from the start of *lines, in order and on this thread, and takes them off. */
void lookahead_feed(struct lookahead *lookahead, const struct prefix_context *prefixes,
                    struct text *lines, piece_feeder *feed, void *context);

void lookahead_free(struct lookahead *lookahead);

#endif
