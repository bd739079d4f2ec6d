/* Changes in words, and the few figures that sum a comparison up. */
#ifndef GCPLOT_PRESENT_COMPARISON_CHANGES_H
#define GCPLOT_PRESENT_COMPARISON_CHANGES_H

#include "analysis/compare/compare.h"

/* What was gained always stands next to what was paid. */
enum aspect { ASPECT_COST, ASPECT_MEMORY, ASPECT_WALL, ASPECT_CPU, ASPECT_LONGEST, ASPECT_COUNT };

struct key_figure {
    const char *name; /* as it reads within a sentence; NULL if no comparison has the aspect */
    struct metric metric;
};

/* Of the metrics that can stand for the aspect, the best that most comparisons have. */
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

/* Good or alert, only for a tested change in something that costs. */
unsigned difference_ink(const struct difference *difference);

/* With a capital first letter. */
struct label capitalised(const char *words);

#endif
