/* Reads a clock inside the recorded process. */
#ifndef GCPLOT_RUNTIMES_CPYTHON_HOOKS_CLOCK_NS_H
#define GCPLOT_RUNTIMES_CPYTHON_HOOKS_CLOCK_NS_H

#include <stdint.h>
#include <time.h>

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
