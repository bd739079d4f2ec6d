#include "base/mem.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void mem_exhausted(void)
{
    fputs("gcplot: out of memory\n", stderr);
    exit(2);
}

void *mem_zeroed(size_t count, size_t item_size)
{
    void *items = calloc(size_max(count, 1), size_max(item_size, 1));
    if (!items)
        mem_exhausted();
    return items;
}

void *mem_resize(void *items, size_t count, size_t item_size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes))
        mem_exhausted();
    void *resized = realloc(items, bytes ? bytes : 1);
    if (!resized)
        mem_exhausted();
    return resized;
}

void mem_require(size_t bytes)
{
    void *volatile room = mem_resize(NULL, bytes, 1);
    free(room);
}

void *mem_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = size_max(size_max(needed, 4), *capacity + *capacity / 2);
    return mem_resize(items, *capacity, item_size);
}

void *mem_copy(const void *items, size_t count, size_t item_size)
{
    void *copy = mem_resize(NULL, count, item_size);
    if (count)
        memcpy(copy, items, count * item_size);
    return copy;
}

char *mem_string(const char *string)
{
    return mem_copy(string, strlen(string) + 1, 1);
}
