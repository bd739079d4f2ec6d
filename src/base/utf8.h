/* UTF-8, for text that may hold anything. */
#ifndef GCPLOT_BASE_UTF8_H
#define GCPLOT_BASE_UTF8_H

#include <stdint.h>

#include "base/buf.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Takes one character from a cursor that is not empty. A bad byte gives UTF8_REPLACEMENT. */
uint32_t utf8_next(struct text *cursor);

/* Returns how many of the four bytes were used. */
size_t utf8_encode(uint32_t codepoint, char bytes[4]);
void utf8_add(struct buf *buf, uint32_t codepoint);

/* At most max_bytes, cut between characters. */
struct text utf8_head(struct text text, size_t max_bytes);

/* Controls, and the marks that reorder or break a line: nothing a terminal may be sent. */
bool utf8_is_control(uint32_t codepoint);

/* Valid UTF-8 for the caller to free: white space becomes a blank, other controls U+FFFD. */
char *utf8_printable(struct text text);

/* Terminal columns, 0 to 2. */
int utf8_columns(uint32_t codepoint);

#endif
