/*
 * Runtimes share the container of a heap snapshot, but each means something else by its nodes.
 * A dialect holds all that differs.
 */
#ifndef GCPLOT_PARSERS_SNAPSHOT_DIALECT_H
#define GCPLOT_PARSERS_SNAPSHOT_DIALECT_H

#include "model/snapshot.h"

/* Matches no name, and is what name_if_used returns for one that the snapshot lacks. */
#define NAME_NONE UINT32_MAX

/* `types` is the list of node types in the snapshot's header. */
struct snapshot_dialect {
    /* NULL for the dialect that takes whatever no other has claimed. */
    bool (*wrote)(const struct strings *types);

    /* Replaces each node's class, which is at first an index into `types`, by a real class. */
    void (*classify)(struct snapshot *snapshot, const struct strings *types);

    /* Comes after classify. */
    void (*find_variables)(struct snapshot *snapshot);
};

uint32_t name_if_used(const struct snapshot *snapshot, const char *name);

/*
 * Adds the name as valid UTF-8, so that a group is called the same in a stored report.
 * The text may lie in the snapshot's own names.
 */
uint32_t name_for_group(struct snapshot *snapshot, struct text text);

/*
 * Sorts by name alone, so that two snapshots settle a tie the same way. Names that start with
 * last_prefix, unless that is NULL, come after the others.
 */
void sort_variables(struct snapshot *snapshot, const char *last_prefix);

/*
 * Where the node's edge with that label leads. NODE_NONE if there is none among its first few,
 * which keeps repeated look-ups linear, or if the node is NODE_NONE.
 */
uint32_t follow_edge(const struct snapshot *snapshot, uint32_t node, uint32_t label);

#endif
