/* Recognises a command that runs Julia, and makes it load gcplot's hook. */
#ifndef GCPLOT_RUNTIMES_JULIA_SETUP_H
#define GCPLOT_RUNTIMES_JULIA_SETUP_H

#include "runner/recorder.h"

/* Julia itself, or a script whose #! line names it. */
bool julia_command_recognised(const char *word, const char *path);

/* Changes the arguments; or leaves them, and says why nothing will be recorded. */
bool julia_command_add_hook(struct launch *launch, struct error *err);

/* As a recorder's check. */
bool julia_check(const struct program *program, const char *setting, struct error *err);

#endif
