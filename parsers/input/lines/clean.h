/* Takes out of a log what terminals, editors and web pages put into it. */
#ifndef GCPLOT_PARSERS_INPUT_LINES_CLEAN_H
#define GCPLOT_PARSERS_INPUT_LINES_CLEAN_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Rewrites whole lines in place and returns their new length. Escape sequences, byte order marks
 * and the CRs before an LF go; NULs and non-breaking spaces become blanks. Any other CR ends a line
 * if cr_ends_lines is set, and is otherwise a blank, so that line numbers agree with an editor's.
 */
size_t clean_lines(char *bytes, size_t len, bool cr_ends_lines);

#endif
