/* The names that a log gets when it is rotated. */
#ifndef GCPLOT_ANALYSIS_JOIN_ROTATION_H
#define GCPLOT_ANALYSIS_JOIN_ROTATION_H

#include <stdbool.h>

/* Whether both are parts of one log, such as app.log.2.gz and app.log, and `older` is older. */
bool is_rotated_from(const char *older, const char *newer);

#endif
