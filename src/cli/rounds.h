/* Runs the commands of diff --commands in turns, so that drift hits all alike. */
#ifndef GCPLOT_CLI_ROUNDS_H
#define GCPLOT_CLI_ROUNDS_H

#include "cli/load.h"

/*
 * Adds the runs to the loader's dataset. False if there is nothing to compare. Sets *has_failure
 * if a command failed, which ends the series after that round.
 */
bool rounds_run(struct loader *loader, bool *has_failure, struct error *err);

#endif
