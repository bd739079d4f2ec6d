/*
 * An object graph from a heap snapshot, stored by column: 28 bytes a node and 9 an edge.
 * Node 0 is the root. Every index in it has been checked, and the sizes add up to at most 2^53.
 * Names are numbers in `names`, and may hold any bytes: make them printable before drawing.
 */
#ifndef GCPLOT_MODEL_SNAPSHOT_H
#define GCPLOT_MODEL_SNAPSHOT_H

#include "base/intern.h"
#include "model/groups.h"

#define SNAPSHOT_BYTES_MAX (UINT64_C(1) << 53)
#define INDEX_UNKNOWN UINT32_MAX

/* What the nodes of one type have in common. */
struct node_class {
    uint32_t kind;
    uint32_t base;
    uint32_t type;
    bool own;       /* defined by the program or its packages */
    bool machinery; /* a type, module, scope or piece of code: no variable's data */
};

enum edge_kind {
    EDGE_FIELD,    /* labelled with a name */
    EDGE_ELEMENT,  /* labelled with an index, or INDEX_UNKNOWN */
    EDGE_INTERNAL, /* labelled with the runtime's own name for it */
    EDGE_HIDDEN,   /* not labelled */
    EDGE_SHORTCUT, /* named, and stands for a longer chain of edges */
    EDGE_WEAK,     /* named, and keeps nothing alive */
};

/* In the order in which they lay claim to an object that several can reach. */
enum variable_kind { VARIABLE_OWN, VARIABLE_RUNTIME, VARIABLE_LOCAL, VARIABLE_KIND_COUNT };

/* Several may share a name. */
struct variable {
    enum variable_kind kind;
    uint32_t name;  /* "Shop.SESSIONS" */
    uint32_t value; /* a node that is not machinery */
};

/* All that a JSON report keeps of a snapshot. */
struct stored_groups {
    struct groups groups;
    struct groups variables;
    struct strings names; /* what the groups borrow */
};

struct snapshot {
    struct intern names;
    uint64_t total_bytes;

    uint32_t node_count;    /* 0 if there is only `stored` */
    uint32_t *node_names;   /* a string's contents, a module's name; for most objects the type */
    uint32_t *node_classes; /* indexes `classes` */
    uint64_t *ids;          /* an object keeps its id for as long as its process lives */
    uint64_t *sizes;
    uint32_t *first_edges; /* a node's edges end where the next node's begin, even the last's */

    uint32_t edge_count;
    uint8_t *edge_kinds;
    uint32_t *edge_labels;
    uint32_t *edge_targets;

    struct node_class *classes;
    size_t class_count;
    size_t class_capacity;

    struct variable *variables;
    size_t variable_count;
    size_t variable_capacity;

    struct stored_groups stored;

    /* What analysis has worked out, kept here so that no output has to repeat it. */
    struct heap *heap;
    void (*release_heap)(struct heap *heap);
};

static inline bool snapshot_has_graph(const struct snapshot *snapshot)
{
    return snapshot->node_count > 0;
}

static inline const struct node_class *snapshot_class(const struct snapshot *snapshot,
                                                      uint32_t node)
{
    return &snapshot->classes[snapshot->node_classes[node]];
}

static inline struct text snapshot_text(const struct snapshot *snapshot, uint32_t name)
{
    return intern_text(&snapshot->names, name);
}

/* The node that an edge leaves. O(log nodes). */
uint32_t snapshot_edge_source(const struct snapshot *snapshot, uint32_t edge);

/* Returns its index. */
uint32_t snapshot_add_class(struct snapshot *snapshot, struct node_class node_class);
void snapshot_add_variable(struct snapshot *snapshot, struct variable variable);

/* Accepts NULL. */
void snapshot_destroy(struct snapshot *snapshot);

#endif
