/* Cuts a stream into blocks of whole, cleaned lines for the router. */
#ifndef GCPLOT_PARSERS_INPUT_LINES_H
#define GCPLOT_PARSERS_INPUT_LINES_H

#include "parsers/intake.h"

/* only is the one format to look for, or NULL for all. */
void lines_read(struct stream *in, struct intake *intake, const struct format *only);

#endif
