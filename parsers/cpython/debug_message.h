/*
 * The messages of gc.DEBUG_STATS, one at a time.
 *
 * Up to 3.7 a "done" message is three writes ("gc: done", the counts, the time), and another
 * process may write in between. So each of the three is also a message on its own.
 */
#ifndef GCPLOT_PARSERS_CPYTHON_DEBUG_MESSAGE_H
#define GCPLOT_PARSERS_CPYTHON_DEBUG_MESSAGE_H

#include "base/number.h"

enum { CPYTHON_GENERATIONS = 3 };

enum debug_kind {
    DEBUG_COLLECTING,
    DEBUG_OBJECTS,
    DEBUG_TORN_OBJECTS, /* not three numbers */
    DEBUG_PERMANENT,
    DEBUG_DONE,
    DEBUG_DONE_PIECE, /* counts or a time, without their "gc: done" */
    DEBUG_BAD_COLLECTING,
    DEBUG_BAD_DONE,
};

struct debug_message {
    enum debug_kind kind;
    int generation;
    uint64_t objects[CPYTHON_GENERATIONS];
    bool has_counts;
    uint64_t collected;
    uint64_t uncollectable;
    bool has_pause;
    uint64_t pause_ns;
    bool has_ended; /* a "done" message that nothing more will be added to */
};

/* A message that starts with "gc: " at the cursor. No value in it passes VALUE_MAX. */
bool eat_debug_message(struct text *cursor, struct debug_message *message);

/* The counts or the time of a "done" message, or both, at the cursor. */
bool eat_debug_piece(struct text *cursor, struct debug_message *message);

#endif
