/* What Julia means by the nodes of a heap snapshot. */
#ifndef GCPLOT_PARSERS_JULIA_SNAPSHOT_H
#define GCPLOT_PARSERS_JULIA_SNAPSHOT_H

#include "parsers/snapshot/dialect.h"

extern const struct snapshot_dialect julia_dialect;

void julia_find_variables(struct snapshot *snapshot);

/* Whether a top-level module of this name comes with Julia. */
bool julia_ships_module(struct text name);

#endif
