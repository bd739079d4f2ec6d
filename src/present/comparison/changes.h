/* Changes in words, and the few figures that sum a comparison up. */
#ifndef GCPLOT_PRESENT_COMPARISON_CHANGES_H
#define GCPLOT_PRESENT_COMPARISON_CHANGES_H

#include "analysis/compare/compare.h"

/* The aspects that a summary covers, so that a gain in one is shown beside its cost in another. */
enum aspect { ASPECT_COST, ASPECT_MEMORY, ASPECT_WALL, ASPECT_CPU, ASPECT_LONGEST, ASPECT_COUNT };

struct key_figure {
    const char *name; /* as it reads within a sentence; NULL if no comparison has the aspect */
    struct metric metric;
};

/*
 * Chooses the metric that stands for an aspect: the one that the most comparisons have, and in a
 * tie the most informative.
 */
struct key_figure key_figure(enum aspect aspect, const struct comparison *comparisons,
                             size_t count);

/* NULL if the comparison lacks it. */
const struct difference *key_difference(const struct comparison *comparison,
                                        struct key_figure figure);

/* A side's median, with its mark if it is partial. */
struct label show_median(const struct spread *spread);

/* For a table: "-91.7%", "×14.2", "from 0", "unknown". */
struct label show_change(double change);

/* For a sentence: "down 92%", "up 14 times", "unchanged". */
struct label say_change(double change);

/* The colour of a change: good or alert only if it is significant and the metric is a cost. */
unsigned difference_ink(const struct difference *difference);

/* With a capital first letter. */
struct label capitalised(const char *words);

#endif
