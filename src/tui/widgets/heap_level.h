/* One list in the Heap view: groups, the objects of a group, or what surrounds one object. */
#ifndef GCPLOT_TUI_WIDGETS_HEAP_LEVEL_H
#define GCPLOT_TUI_WIDGETS_HEAP_LEVEL_H

#include "analysis/heap/heap_diff.h"

enum level_kind { LEVEL_GROUPS, LEVEL_MEMBERS, LEVEL_OBJECT };

/* What is listed for one object. */
enum facet { FACET_RETAINED, FACET_REFERENCES, FACET_REFERRERS, FACET_PATH, FACET_COUNT };

enum heap_sort { SORT_OWN_FIRST, SORT_RETAINED, SORT_COUNT, SORT_SHALLOW, SORT_NAME, SORT_END };

/* A row that is an object. */
struct heap_entry {
    uint32_t node;
    uint32_t edge;    /* that links it to the level's object or to the row above; or EDGE_NONE */
    uint32_t repeats; /* of that edge, in a path */
    uint64_t weight;  /* what it is sorted by, before its name */
    const char *name;
};

struct heap_level {
    const struct heap_subject *subject;
    enum level_kind kind;
    struct scope scope;
    enum grouping grouping;
    uint32_t node;
    enum facet facet;

    struct groups all_groups;
    struct groups groups;       /* the rows of LEVEL_GROUPS */
    struct heap_entry *entries; /* the rows of the others */
    size_t entry_count;
    size_t entry_capacity;
    int64_t scale; /* the bytes of a full bar */
};

/* Each of these makes a level without rows, for heap_level_arrange to fill. */
struct heap_level heap_level_top(const struct heap_subject *subject, enum grouping grouping);

/* Makes *inner list a row's contents. False if it has none, as in a stored report. */
bool heap_level_open(const struct heap_level *level, size_t row, struct heap_level *inner);

/* Goes on to the next way of grouping, or to an object's next facet. */
void heap_level_turn(struct heap_level *level);

/* Lists the rows whose names contain `search`, which may be empty. */
void heap_level_arrange(struct heap_level *level, enum heap_sort sort, const char *search);

static inline size_t heap_level_rows(const struct heap_level *level)
{
    return level->kind == LEVEL_GROUPS ? level->groups.count : level->entry_count;
}

void heap_level_free(struct heap_level *level);

#endif
