/*
 * Recognises packed formats that gcplot cannot read, so that they can be refused. Searching such a
 * file as text would find a few of its lines and give misleading figures.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_UNREAD_PACKING_H
#define GCPLOT_PARSERS_INPUT_SOURCES_UNREAD_PACKING_H

#include "base/text.h"

/* What to call the data and how to unpack it, or NULL if it is of no such format. */
const char *unread_packing(struct text head, const char *file_name);

#endif
