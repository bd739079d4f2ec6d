/* Minimum mutator utilisation: the least share of any window of time left to the program. */
#ifndef GCPLOT_ANALYSIS_UTILISATION_H
#define GCPLOT_ANALYSIS_UTILISATION_H

#include "analysis/timeline.h"

/* Whether every stop of the program is on record, with the time at which it began. */
bool utilisation_is_known(const struct run *run);

/*
 * Fills shares[i], from 0 to 1, for windows_s[i] sliding over a span of the time axis. A window
 * must be positive, and is cut to the span's length. A wider window can score lower than a
 * narrower one, so do not interpolate. O(collections) for each window; false if interrupted.
 * Only for a run whose utilisation is known.
 */
bool utilisation_curve(const struct run *run, struct span span, const double *windows_s,
                       size_t count, double *shares, const struct interrupt *interrupt);

#endif
