/* Home-made line formats, described by a pattern such as "GC gen{generation} {pause:ms}ms". */
#ifndef GCPLOT_PARSERS_CUSTOM_PATTERN_H
#define GCPLOT_PARSERS_CUSTOM_PATTERN_H

#include "parsers/format.h"

/* A format for reader.only, whose runs belong to `runtime`. NULL for a bad pattern. */
struct format *pattern_compile(const char *pattern, const struct runtime *runtime,
                               struct error *err);

/* Accepts NULL. */
void pattern_destroy(struct format *format);

#endif
