/*
 * Finds the best setting, and then tests it.
 *
 * Each knob gets a race: its alternatives and the best setting so far run in rounds, in a shuffled
 * order, and the poorer ones drop out after each. The winner of the last race is the favourite.
 * Those runs chose it, so they prove nothing: it is then run afresh, in turns with the base.
 */
#ifndef GCPLOT_ANALYSIS_TUNING_SEARCH_H
#define GCPLOT_ANALYSIS_TUNING_SEARCH_H

#include "analysis/tuning/proposals.h"
#include "analysis/tuning/tuning.h"

/* Where the runs come from: a real command, or a simulation. */
struct bench {
    /*
     * Runs the candidate once, and returns what tuning_summarise makes of that. It returns NULL
     * after rejecting the candidate, or without doing so if nothing more is to be run.
     */
    struct run *(*measure)(void *context, struct candidate *candidate, bool is_proof,
                           double left_s);
    double (*elapsed_s)(void *context);
    void *context;
    double allowed_s; /* or 0 for as long as it takes */
    unsigned seed;
};

/* The tuning must have its base, with one run. Sets its conclusion. */
void search_settings(struct tuning *tuning, const struct knobs *knobs, struct bench *bench);

#endif
