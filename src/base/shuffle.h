/* Random orders, from a seed, so that a test can repeat them. */
#ifndef GCPLOT_BASE_SHUFFLE_H
#define GCPLOT_BASE_SHUFFLE_H

#include <stddef.h>

/* The seed is any number, and moves on with each call. */
void shuffle(size_t *items, size_t count, unsigned *seed);

#endif
