#include "base/shuffle.h"

#include <stdlib.h>

void shuffle(size_t *items, size_t count, unsigned *seed)
{
    for (; count > 1; count--) {
        size_t chosen = (size_t)((double)rand_r(seed) / ((double)RAND_MAX + 1) * (double)count);
        size_t last = items[count - 1];
        items[count - 1] = items[chosen];
        items[chosen] = last;
    }
}
