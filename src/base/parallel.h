/* Independent tasks, shared among the processors. No thread outlives the call. */
#ifndef GCPLOT_BASE_PARALLEL_H
#define GCPLOT_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Calls task with each index below count, starting them in order, so put the longest first.
 * Where no thread can be had, the caller's own does all the work.
 */
void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context);

/*
 * The same with `make`, but each result is then used on the caller's own thread, in order, while
 * later ones are being made. Once `use` returns false no more are started, and none is used.
 */
void parallel_in_order(size_t count, void (*make)(void *context, size_t index),
                       bool (*use)(void *context, size_t index), void *context);

#endif
