/* The layouts in which adb and Android's IDEs show a line of logcat. */
#ifndef GCPLOT_PARSERS_INPUT_LOGCAT_H
#define GCPLOT_PARSERS_INPUT_LOGCAT_H

#include "parsers/input/prefix.h"

/* If line->message starts with a logcat prefix, moves what it says into line->prefix. */
bool logcat_split(struct prefix_context *context, struct line *line);

#endif
