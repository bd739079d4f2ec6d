/* Nothing marks the collections of a shutdown, but they are major ones and come last. */
#ifndef GCPLOT_ANALYSIS_SHUTDOWN_H
#define GCPLOT_ANALYSIS_SHUTDOWN_H

#include "model/run.h"

/* Rows from this one on are taken for the shutdown. There are none in a pool, where they mingle. */
size_t shutdown_first_row(const struct run *run);

#endif
