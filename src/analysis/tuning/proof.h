/* Tests the favourite of a search on fresh runs, in turns with the base. */
#ifndef GCPLOT_ANALYSIS_TUNING_PROOF_H
#define GCPLOT_ANALYSIS_TUNING_PROOF_H

#include "analysis/tuning/search.h"

enum { PROOF_PAIRS = 8 };

/* How long one run of the candidate is likely to take. */
double likely_seconds(const struct tuning *tuning, const struct candidate *candidate);

/* Whether there is time for that much more. */
bool bench_has_time(const struct bench *bench, double seconds);

/* Rejects the candidate if the run lacks the goal, or part of a figure that judges it. */
bool has_goal(const struct tuning *tuning, struct candidate *candidate, const struct run *run);

enum conclusion prove_favourite(struct tuning *tuning, struct bench *bench);

#endif
