/* Why an object is alive: the references that lead to it. */
#ifndef GCPLOT_ANALYSIS_HEAP_PATHS_H
#define GCPLOT_ANALYSIS_HEAP_PATHS_H

#include "analysis/heap/heap.h"

/* Along one edge, or along several in a row that look alike, as in a linked list. */
struct step {
    uint32_t edge; /* the last of them */
    uint32_t repeats;
};

struct path {
    const struct variable *variable; /* whose value it starts at; NULL for the root */
    bool reachable;
    struct step *steps;
    size_t count;
    size_t capacity;
};

/* A shortest path from the root. O(length x log nodes), as is the next. */
struct path path_from_root(const struct heap *heap, uint32_t node);

/* From the variable that holds the node, if one does, and otherwise from the root. */
struct path path_from_holder(const struct heap *heap, uint32_t node);

void path_free(struct path *path);

/* Appends an edge as code would follow it: ".next", "[3]", or "[?]" for an unknown index. */
void edge_describe(struct buf *out, const struct snapshot *snapshot, uint32_t edge);
void step_describe(struct buf *out, const struct snapshot *snapshot, struct step step);

/* Appends the node's type, and its name where that says more: `String "alpha"`. */
void node_describe(struct buf *out, const struct snapshot *snapshot, uint32_t node);

/*
 * One printable line, such as "Shop.SESSIONS.vals[3].buffer", with the middle of a long path left
 * out. The caller frees it.
 */
char *path_text(const struct snapshot *snapshot, const struct path *path);

/* The text of path_from_holder. */
char *path_describe(const struct heap *heap, uint32_t node);

/* A name from a snapshot as printable UTF-8, cut short if it is very long. */
void add_printable_name(struct buf *out, struct text name);

#endif
