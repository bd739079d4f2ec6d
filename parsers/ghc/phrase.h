/* Finds figures by the words around them, since GHC's columns move and pastes lose their blanks. */
#ifndef GCPLOT_PARSERS_GHC_PHRASE_H
#define GCPLOT_PARSERS_GHC_PHRASE_H

#include "base/text.h"

enum { PHRASE_NUMBERS_MAX = 8 };

/*
 * In a pattern, "#" is a whole number that may have commas between its thousands, "%" is a number
 * of seconds, and a space is any number of blanks or none. The numbers are stored in order.
 */
bool eat_phrase(struct text *cursor, const char *pattern, double *numbers);

/* Moves to the start of the next word or number. False at the end. */
bool phrase_next_start(struct text *cursor);

#endif
