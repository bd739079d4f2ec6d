/* Whether two sides were run in turns, so that a machine whose speed drifts slowed both alike. */
#ifndef GCPLOT_ANALYSIS_COMPARE_TURNS_H
#define GCPLOT_ANALYSIS_COMPARE_TURNS_H

#include "model/dataset.h"

enum turns {
    TURNS_UNKNOWN, /* some run does not say when it started */
    TURNS_TAKEN,
    TURNS_NOT_TAKEN,
};

/* Each list has one run for each execution. */
enum turns find_turns(const struct run_list *base, const struct run_list *new);

#endif
