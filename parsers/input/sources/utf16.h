/* Reads UTF-16, which is what PowerShell's ">" writes, by converting it with iconv. */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_UTF16_H
#define GCPLOT_PARSERS_INPUT_SOURCES_UTF16_H

#include "parsers/input/stream.h"

/* If what `in` has buffered is UTF-16, with a BOM or without, opens it as a stream of UTF-8. */
bool utf16_open(struct stream *in, struct stream *utf8);

#endif
