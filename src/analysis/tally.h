/* The count, total and extremes of values, by generation, added a block of rows at a time. */
#ifndef GCPLOT_ANALYSIS_TALLY_H
#define GCPLOT_ANALYSIS_TALLY_H

#include "analysis/summary.h"

enum { TALLY_LANES = 4 };

struct tally {
    size_t count;
    double total;
    double min;
    double max;
    size_t max_row;
};

/* Neighbouring rows go to different lanes, so that no addition waits for the one before it. */
struct tallies {
    struct tally groups[GEN_UNKNOWN + 1][TALLY_LANES];
    struct tally *lanes_of[GEN_UNKNOWN + 1]; /* by generation */
};

/* The last group also takes every generation beyond it. */
void tallies_init(struct tallies *tallies, size_t group_count);

/* values are those of the block's rows, with NaN for none; generations are those of all rows. */
void tallies_add(struct tallies *tallies, const uint8_t *generations, struct rows block,
                 const double *values);

/* Adds one group's figures to a summary's, which start with a min of infinity and a max of -1. */
void tallies_fold(const struct tallies *tallies, size_t group, struct summary *summary);

#endif
