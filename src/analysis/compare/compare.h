/* Comparing a base with one or more other sides, metric by metric. */
#ifndef GCPLOT_ANALYSIS_COMPARE_H
#define GCPLOT_ANALYSIS_COMPARE_H

#include "analysis/compare/pairing.h"
#include "analysis/compare/repeats.h"
#include "analysis/compare/turns.h"

/* With fewer on a side, the test could hardly ever reach p < 0.05. */
enum { REPEATS_TO_TEST = 4 };

/* A smaller change counts as none. */
#define CHANGE_THAT_MATTERS 0.02

/* How much longer the same work can take on one machine from one minute to the next. */
#define DRIFT_FACTOR 1.5

enum verdict {
    VERDICT_UNTESTED,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_LOWER,
    VERDICT_HIGHER,
};

const char *verdict_name(enum verdict verdict);

/* What two figures say of the change between them, where either may be only a lower bound. */
enum knowledge { CHANGE_KNOWN, CHANGE_AT_LEAST, CHANGE_AT_MOST, CHANGE_UNKNOWN };

/* One metric that both sides have. */
struct difference {
    struct metric metric;
    const struct spread *base_spread;
    const struct spread *new_spread;
    double base; /* medians over the repeats */
    double new;
    enum knowledge knowledge;
    double change; /* see relative_change; NaN where not even its direction is known */
    double p;      /* NaN if untested */
    enum verdict verdict;
    bool may_be_drift; /* which is all that keeps the verdict inconclusive */
};

static inline bool difference_is_partial(const struct difference *difference)
{
    return difference->base_spread->partial || difference->new_spread->partial;
}

/* new / base - 1. From a base of 0: infinite for a rise, else 0. */
double relative_change(double base, double new);

/* One subject, on the base and on one other side. */
struct comparison {
    const char *label; /* the subject's; may be NULL */
    size_t subject;
    size_t side; /* from 1 */
    enum naming naming;
    const struct repeats *base;
    const struct repeats *new;
    enum turns turns;
    struct difference *differences;
    size_t difference_count;
};

static inline bool comparison_sums_walls(const struct comparison *comparison)
{
    return comparison->base->wall_is_sum || comparison->new->wall_is_sum;
}

static inline bool comparison_has_failure(const struct comparison *comparison)
{
    return comparison->base->failed_count || comparison->new->failed_count;
}

/* NULL unless both sides have the metric. */
const struct difference *comparison_find(const struct comparison *comparison, struct metric metric);

/* Whether the wait for threads to stop is so long that pauses alone would mislead. */
bool sync_matters(const struct repeats *repeats);

struct diff {
    const struct side *sides;
    size_t side_count;
    struct subjects subjects;
    struct repeats *repeats;        /* [subject * side_count + side] */
    struct comparison *comparisons; /* by subject, then side; never empty */
    size_t count;
    struct strings warnings;
};

/* Needs two sides or more, which must outlive the diff. Free it whether or not this succeeds. */
bool diff_init(struct diff *diff, const struct side *sides, size_t side_count, struct error *err);
void diff_free(struct diff *diff);

/* What tells a comparison from the others, such as "app.csv in tuned/"; for the caller to free. */
char *comparison_name(const struct diff *diff, const struct comparison *comparison);

#endif
