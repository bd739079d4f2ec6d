/*
 * What Julia and V8 each mean by the nodes of the container that they share. All that differs
 * between them is settled here, so that nothing downstream asks who wrote a snapshot.
 *
 * Classifying replaces each node's index into `types`, the header's list, by a class.
 * Variables are found afterwards.
 */
#ifndef GCPLOT_PARSERS_SNAPSHOT_DIALECT_H
#define GCPLOT_PARSERS_SNAPSHOT_DIALECT_H

#include "model/snapshot.h"

/* Matches no name, and is what name_if_used returns for one that the snapshot lacks. */
#define NAME_NONE UINT32_MAX

bool julia_wrote(const struct strings *types);
void julia_classify(struct snapshot *snapshot, const struct strings *types);
void julia_find_variables(struct snapshot *snapshot);

/* Whether a top-level module of this name comes with Julia. */
bool julia_ships_module(struct text name);

void v8_classify(struct snapshot *snapshot, const struct strings *types);
void v8_find_variables(struct snapshot *snapshot);

uint32_t name_if_used(const struct snapshot *snapshot, const char *name);

/*
 * Adds the name as valid UTF-8, so that a group is called the same in a stored report.
 * The text may lie in the snapshot's own names.
 */
uint32_t name_for_group(struct snapshot *snapshot, struct text text);

/* Into an order that depends on names alone, so that two snapshots settle a tie the same way. */
void sort_variables(struct snapshot *snapshot);

/*
 * Where the node's edge with that label leads. NODE_NONE if there is none among its first few,
 * which keeps repeated look-ups linear, or if the node is NODE_NONE.
 */
uint32_t follow_edge(const struct snapshot *snapshot, uint32_t node, uint32_t label);

#endif
