/* The parser behind every pattern: turns its matches into collections. */
#ifndef GCPLOT_PARSERS_CUSTOM_MATCHED_LINES_H
#define GCPLOT_PARSERS_CUSTOM_MATCHED_LINES_H

#include "parsers/custom/match.h"
#include "parsers/format.h"

/* Lacks a summary, a runtime and triggers. The pattern must outlive it. */
struct format matched_lines_format(const struct pattern *pattern);

#endif
