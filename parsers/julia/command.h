/* Julia's command line. Words are passed as one text, with a NUL after each. */
#ifndef GCPLOT_PARSERS_JULIA_COMMAND_H
#define GCPLOT_PARSERS_JULIA_COMMAND_H

#include "parsers/command_line.h"

/* Whether the path is Julia's, or that of juliaup's launcher. */
bool is_julia(struct text path);

extern const struct command_syntax julia_syntax;

#endif
