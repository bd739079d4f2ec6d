/* Nothing marks the collections of a shutdown, but they are major ones and come last. */
#ifndef GCPLOT_ANALYSIS_SHUTDOWN_H
#define GCPLOT_ANALYSIS_SHUTDOWN_H

#include "model/run.h"

/* Whether it is a pool, with the shutdown of each of its runs somewhere in the rows. */
bool shutdowns_mingle(const struct run *run);

/* Rows from this one on are taken for the shutdown. There are none where shutdowns mingle. */
size_t shutdown_first_row(const struct run *run);

#endif
