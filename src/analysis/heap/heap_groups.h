/* Sums and lists the objects of a snapshot, or of a part of it. Each call is one or two passes. */
#ifndef GCPLOT_ANALYSIS_HEAP_GROUPS_H
#define GCPLOT_ANALYSIS_HEAP_GROUPS_H

#include "analysis/heap/heap.h"

/* A part of the heap. A zeroed scope is the whole. */
struct scope {
    struct text names[GROUPING_COUNT]; /* where ptr is set, only that group's members */
    const bool *fresh; /* by node, or NULL: only these are listed, or taken as examples */
};

/*
 * Largest retained size first, or for variables most bytes held first. A group retains what its
 * members retain, leaving out members that lie under another, so nothing counts twice within it.
 * Its example is the largest member of the variable that holds most of it.
 *
 * Of a stored report, it gives what was stored if that is what is asked for, and else an empty,
 * incomplete list.
 */
struct groups heap_groups(struct snapshot *snapshot, enum grouping grouping, struct scope scope);

/* A zeroed list is empty. */
struct node_list {
    uint32_t *items;
    size_t count;
    size_t capacity;
};

/* In node order. The caller frees the items. */
struct node_list heap_members(const struct heap *heap, struct scope scope);

/* The nodes that it dominates directly. */
struct node_list heap_retained_by(const struct heap *heap, uint32_t node);

#endif
