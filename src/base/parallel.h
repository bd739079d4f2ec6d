/* Independent tasks, shared among the processors. No thread outlives the call. */
#ifndef GCPLOT_BASE_PARALLEL_H
#define GCPLOT_BASE_PARALLEL_H

#include <stddef.h>

/*
 * Calls task with each index below count, starting them in order, so put the longest first.
 * Where no thread can be had, the caller's own does all the work.
 */
void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context);

#endif
