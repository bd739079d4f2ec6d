/* What can be learnt of a process that is not gcplot's own child: more where there is a /proc. */
#ifndef GCPLOT_RECORD_DESCENDANT_H
#define GCPLOT_RECORD_DESCENDANT_H

#include <stdbool.h>
#include <stdint.h>

/* False also while it only waits to be reaped. */
bool descendant_is_running(int64_t pid);

bool descendant_changed_user(int64_t pid);

/* When it started, on the monotonic clock: the guess, held to the tick that the kernel noted. */
int64_t descendant_begin_ns(int64_t pid, int64_t guess_ns);

#endif
