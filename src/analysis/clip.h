/* Cutting a stretch out of a run. */
#ifndef GCPLOT_ANALYSIS_CLIP_H
#define GCPLOT_ANALYSIS_CLIP_H

#include "base/error.h"
#include "model/run.h"

/*
 * A new run of the collections that start from `from` to `to`, ends included, and the marks among
 * them. Reported totals are dropped and wall is clipped; the time axis keeps its origin.
 *
 * Each end is NULL for open, a time into the run ("30s"), a clock time as the log shows it, or a
 * collection's number from 1. Returns NULL if an end is none of these, or the run has no such axis.
 */
struct run *run_clip(const struct run *run, const char *from, const char *to, struct error *err);

#endif
