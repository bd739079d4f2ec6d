/* Cuts a stream into blocks of whole, cleaned lines for the router. */
#ifndef GCPLOT_PARSERS_LINE_READER_H
#define GCPLOT_PARSERS_LINE_READER_H

#include "parsers/input_state.h"

/* only is the one format to look for, or NULL for all. */
void lines_read(struct stream *in, struct input_state *input, const struct format *only);

#endif
