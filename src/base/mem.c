/* For madvise. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/mem.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Noreturn void mem_exhausted(void)
{
    fputs("gcplot: out of memory\n", stderr);
    exit(2);
}

/* A large array costs fewer page faults and misses of the TLB in huge pages, where there are any.
 */
static void prefer_huge_pages(void *items, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    enum { LARGE_BYTES = 4 * 1024 * 1024 };
    if (bytes < LARGE_BYTES)
        return;
    /* From the start of its page: advice for a part would split the mapping, and slow realloc. */
    size_t lead = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)items - lead, lead + bytes, MADV_HUGEPAGE);
#else
    (void)items;
    (void)bytes;
#endif
}

void *mem_zeroed(size_t count, size_t item_size)
{
    void *items = calloc(size_max(count, 1), size_max(item_size, 1));
    if (!items)
        mem_exhausted();
    prefer_huge_pages(items, count * item_size);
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
    prefer_huge_pages(resized, bytes);
    return resized;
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
