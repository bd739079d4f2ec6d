/*
 * For LD_PRELOAD over glibc: the allocation numbered FAIL_AT fails, counting from 1.
 * With FAIL_AT=0 none does, and their number ends stderr.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

static bool started; /* libraries that fail before main have no way to tell gcplot */
static unsigned long fail_at;
static unsigned long count;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAIL_AT");
    fail_at = number ? strtoul(number, NULL, 10) : 0;
    started = true;
}

__attribute__((destructor)) static void report(void)
{
    if (fail_at == 0)
        fprintf(stderr, "%lu\n", count);
}

static bool fails(void)
{
    if (!started || ++count != fail_at)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : __libc_realloc(ptr, size);
}
