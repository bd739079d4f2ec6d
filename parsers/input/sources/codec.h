/* The libraries that decompress, behind one interface. Each decodes one member of a file. */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_CODEC_H
#define GCPLOT_PARSERS_INPUT_SOURCES_CODEC_H

#include "base/text.h"

/* A step moves both ends along, as far as it can. */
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
    const char *magic; /* if set, a file may go on with anything that starts otherwise */
    void *(*create)(void);
    enum step_result (*step)(void *decoder, struct flow *flow);
    void (*destroy)(void *decoder);
};

/* The codec of the data that starts so, or NULL. */
const struct codec *codec_for(struct text head);

#endif
