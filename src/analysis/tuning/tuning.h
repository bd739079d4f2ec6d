/* A search for the best setting: what was asked, what was tried, and what came of it. */
#ifndef GCPLOT_ANALYSIS_TUNING_TUNING_H
#define GCPLOT_ANALYSIS_TUNING_TUNING_H

#include "analysis/budget/rule.h"
#include "analysis/compare/compare.h"

/* A winner must lower the goal by this much, at this level of significance. */
#define GAIN_TO_WIN 0.03
#define P_TO_WIN 0.01

/*
 * Any change shifts where a program's data lies, and that alone can change its speed by a tenth, in
 * every run alike. So where the collector has next to nothing to give, only a larger gain counts.
 */
#define NEGLIGIBLE_SHARE 0.02
#define GAIN_BEYOND_LAYOUT 0.2

enum rejection {
    REJECTION_NONE,
    REJECTION_FAILED,
    REJECTION_TIME,
    REJECTION_MEMORY,
    REJECTION_NO_EFFECT,
    REJECTION_RULE,
    REJECTION_UNMEASURED, /* its runs lack the goal, or have only a lower bound for it */
};

struct candidate {
    char *setting;          /* empty for the base */
    struct run_list runs;   /* of the search, as tuning_summarise makes them; owned */
    struct repeats repeats; /* of those */
    enum rejection rejection;
    char *why_rejected; /* or NULL */
};

enum conclusion {
    CONCLUSION_WINNER,
    CONCLUSION_NOTHING_TO_GAIN, /* the collector takes too little of the time */
    CONCLUSION_NOTHING_TO_TRY,
    CONCLUSION_NONE_TESTED, /* every candidate was rejected */
    CONCLUSION_NONE_BETTER,
    CONCLUSION_NOT_CONFIRMED, /* the favourite did not hold up on fresh runs */
    CONCLUSION_UNEXPLAINED,   /* it did, but by a gain that cannot be the collector's */
    CONCLUSION_CUT_SHORT,
};

enum { SIDE_BASE, SIDE_FAVOURITE, PROOF_SIDES };

/* Starts zeroed, with the goal and the rules set. */
struct tuning {
    struct metric goal;
    const struct rule *rules; /* each rejects the candidates that break it */
    size_t rule_count;

    struct candidate **candidates; /* the base first */
    size_t count;
    struct candidate *favourite; /* the best of the search, unless that is the base; or NULL */

    /* Fresh runs of the base and the favourite. The sides own them. */
    struct side proof[PROOF_SIDES];
    struct diff confirmation; /* its count is 0 until both sides have a run */

    enum conclusion conclusion;
    bool was_cut_short; /* by the user, or by the time allowed */
    double gc_share;    /* of the base, as far as it bears on the goal; or NaN */
    double memory_limit;
    size_t run_count;
    double elapsed_s;

    /* For a winner. */
    char *apply;       /* the code or the flags */
    const char *where; /* a sentence that says where they go */
};

/* Finds the candidate with that setting, or adds it. */
struct candidate *tuning_candidate(struct tuning *tuning, const char *setting);

/*
 * One execution's figures as one run without records, in which wall, cpu and rss.max are those of
 * the whole command. NULL if its processes cannot be pooled.
 */
struct run *tuning_summarise(const struct run_list *processes, struct error *err);

/* Takes the run over. */
void candidate_add_run(struct candidate *candidate, struct run *run);

/* The first reason stands. */
PRINTF_LIKE(3)
void candidate_reject(struct candidate *candidate, enum rejection rejection, const char *format,
                      ...);

/* NaN if no repeat has the metric. */
double repeats_median(const struct repeats *repeats, struct metric metric);

/* The comparison of the fresh runs, or NULL. */
static inline const struct comparison *tuning_confirmation(const struct tuning *tuning)
{
    return tuning->confirmation.count ? tuning->confirmation.comparisons : NULL;
}

/* The first of the rules that the candidate's runs break, or NULL. */
const struct rule *tuning_broken_rule(const struct tuning *tuning, const struct repeats *base,
                                      const struct repeats *candidate);

void tuning_free(struct tuning *tuning);

#endif
