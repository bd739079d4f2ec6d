/* Starts a command that its recorder has prepared, and stays with it until it has ended. */
#ifndef GCPLOT_RUNNER_ATTEND_H
#define GCPLOT_RUNNER_ATTEND_H

#include "runner/recorder.h"

/* state is the recorder's. False if the command could not be started. */
bool attend_launch(struct launch *launch, void *state, const struct signals *signals,
                   struct error *err);

#endif
