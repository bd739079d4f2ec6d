/*
 * What changed between two snapshots. Groups are paired by name, since ids mean nothing across
 * processes; within one process the ids also tell which objects are new.
 */
#ifndef GCPLOT_ANALYSIS_HEAP_DIFF_H
#define GCPLOT_ANALYSIS_HEAP_DIFF_H

#include "analysis/heap/heap_groups.h"

/* One snapshot, or the change that led to it. */
struct heap_subject {
    struct snapshot *before; /* or NULL */
    struct snapshot *after;
    bool *fresh; /* by node of `after`: whether it is new. NULL unless both are of one process */
};

/* before may be NULL. */
void heap_subject_init(struct heap_subject *subject, struct snapshot *before,
                       struct snapshot *after);
void heap_subject_free(struct heap_subject *subject);

/*
 * heap_groups of one snapshot. Of two, the differences in the same order, with new objects as
 * examples. Groups that did not change are left out, and so are those that one side does not
 * know of: the list is complete only if both were.
 */
struct groups heap_subject_groups(const struct heap_subject *subject, enum grouping grouping,
                                  struct scope scope);

/* The later snapshot's groups that were left out because the earlier does not know of them. */
struct groups heap_subject_unpaired(const struct heap_subject *subject, enum grouping grouping);

/* `wanted`, unless a side is a stored report, which has only the grouping it was made with. */
enum grouping heap_subject_grouping(const struct heap_subject *subject, enum grouping wanted);

/*
 * The one or two types that best describe what a variable holds, or has gained or lost: the most
 * numerous of the program's own, and another that far outnumbers it. Each call is a pass over the
 * heap, so a report describes no more than CONTENTS_MAX variables.
 */
enum { CONTENTS_MAX = 10 };
struct groups heap_subject_contents(const struct heap_subject *subject,
                                    const struct group *variable);

#endif
