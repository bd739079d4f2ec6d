/* Julia's command line. Words are passed as one text, with a NUL after each. */
#ifndef GCPLOT_PARSERS_JULIA_COMMAND_H
#define GCPLOT_PARSERS_JULIA_COMMAND_H

#include "base/buf.h"

/* Whether the path is Julia's, or that of juliaup's launcher. */
bool is_julia(struct text path);

/* Appends the GC flags, and the script or the module. arguments are the words after julia. */
void julia_label_arguments(struct buf *label, struct text arguments);

#endif
