/*
 * Counts objects in the collector's own lists. gc.get_objects() gives the same answer, but takes a
 * reference to each object and copies it, which costs several times as much.
 *
 * The layout is private: it is that of CPython 3.8 to 3.13 with a GIL, and the caller vouches for
 * the version.
 */
#ifndef GCPLOT_RECORD_HOOKS_GENERATIONS_H
#define GCPLOT_RECORD_HOOKS_GENERATIONS_H

#include <stddef.h>

enum { GENERATION_COUNT = 3 };

struct generation;

/* NULL unless gc.get_threshold()'s values are found where the layout has them. */
const struct generation *generations_find(const int thresholds[static GENERATION_COUNT]);

/* Of generations 0 to oldest. Takes the GIL for granted, and no collection under way. */
size_t generations_count_objects(const struct generation *generations, size_t oldest);

#endif
