/*
 * One interface to the decompression libraries. A compressed file may be several compressed streams
 * joined together, called members, and a decoder handles one member.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_CODEC_H
#define GCPLOT_PARSERS_INPUT_SOURCES_CODEC_H

#include "base/text.h"

/* A decoder's input and output. Each step advances both as far as it can. */
struct flow {
    struct text in;
    char *out;
    size_t room;
    const char *reason; /* for a failure; may be NULL */
};

enum step_result { STEP_GOING, STEP_ENDED, STEP_CORRUPT, STEP_UNSUPPORTED };

struct codec {
    const char *name;
    bool (*recognises)(struct text head);
    const char *magic; /* starts every member, and other trailing data is ignored; or NULL */
    void *(*create)(void);
    enum step_result (*step)(void *decoder, struct flow *flow);
    void (*destroy)(void *decoder);
};

/* Returns the codec for data that starts with `head`, or NULL. */
const struct codec *codec_for(struct text head);

#endif
