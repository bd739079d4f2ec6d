/* The objects of a heap snapshot, summed by kind, by type or by the variable that holds them. */
#ifndef GCPLOT_MODEL_GROUPS_H
#define GCPLOT_MODEL_GROUPS_H

#include <stdint.h>

#include "base/text.h"

#define NODE_NONE UINT32_MAX

enum grouping {
    GROUP_BY_BASE, /* the type without its parameters */
    GROUP_BY_KIND,
    GROUP_BY_TYPE,
    GROUP_BY_VARIABLE, /* leaves out what no variable holds */
    GROUPING_COUNT,
};

const char *grouping_name(enum grouping grouping);

/* Knows the three that --group-by takes. */
bool grouping_find(struct text name, enum grouping *grouping);

/* The figures are signed because a comparison holds differences in them. */
struct group {
    struct text name; /* borrowed from the snapshot; may hold control characters */
    bool own;         /* belongs to the program or its packages, not to the runtime */
    uint32_t example; /* a typical member, or NODE_NONE */
    int64_t count;
    int64_t shallow_bytes;
    int64_t retained_bytes;
};

/* A zeroed list is empty. */
struct groups {
    enum grouping grouping;
    bool complete; /* otherwise a group that is not listed is unknown, not zero */
    struct group *items;
    size_t count;
    size_t capacity;
};

enum group_order { ORDER_RETAINED, ORDER_SHALLOW, ORDER_COUNT, ORDER_NAME };

void groups_push(struct groups *groups, struct group group);

/* Largest first, or by name. */
void groups_sort(struct groups *groups, enum group_order order);

/*
 * A new list of the first `top` groups (0: all) whose names contain `match` in any letter case
 * (NULL: all). With own_only, only the program's own are taken.
 */
struct groups groups_select(const struct groups *groups, const char *match, bool own_only,
                            size_t top);

void groups_free(struct groups *groups);

#endif
