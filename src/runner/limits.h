/* Ends a hidden command that passes a limit, or that the user has interrupted. */
#ifndef GCPLOT_RUNNER_LIMITS_H
#define GCPLOT_RUNNER_LIMITS_H

#include "runner/recorder.h"

/* Starts zeroed, for each execution. */
struct limits {
    int64_t interrupted_ns; /* when the user's request to stop was seen, or 0 */
};

/* To be called after each look at the command's processes. */
void limits_enforce(struct limits *limits, struct launch *launch);

/* The bytes that new processes can take before the machine, or its container, runs short. */
double memory_available(void);

#endif
