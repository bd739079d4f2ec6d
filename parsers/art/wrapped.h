/* A collection's line that a console wrapped before "GC freed": its first half woke nothing. */
#ifndef GCPLOT_PARSERS_ART_WRAPPED_H
#define GCPLOT_PARSERS_ART_WRAPPED_H

#include "parsers/input/lines/prefix.h"

/* Starts zeroed. */
struct wrapped {
    uint64_t number;  /* of the line that `first` came before */
    struct buf first; /* kept, since a line that is fed again has lost its `previous` */
    struct buf joined;
    struct prefix_context prefixes;
};

/* The line joined to the one before it, with that one's prefix. It lasts until the next call. */
struct line wrapped_join(struct wrapped *wrapped, const struct line *line);

void wrapped_free(struct wrapped *wrapped);

#endif
