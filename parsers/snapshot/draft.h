/*
 * A snapshot while it is being read, from either container. Until draft_publish its columns hold
 * the file's own numbers: node_classes and edge_kinds index the header's types, and names and
 * labels index the file's strings.
 *
 * Strings may be added at any time; nodes and edges once the header has been read.
 */
#ifndef GCPLOT_PARSERS_SNAPSHOT_DRAFT_H
#define GCPLOT_PARSERS_SNAPSHOT_DRAFT_H

#include "model/snapshot.h"
#include "parsers/sink.h"
#include "parsers/snapshot/header.h"

/* Julia names a String by all of its contents. Only so much of that is kept. */
enum { DRAFT_STRING_BYTES_MAX = 1024 * 1024 };

struct draft {
    struct header header;
    struct snapshot *snapshot;
    struct error *err;
    size_t node_capacity;
    size_t edge_capacity;
    uint32_t *string_names; /* for each of the file's strings, its number in snapshot->names */
    size_t string_count;
    size_t string_capacity;
};

void draft_init(struct draft *draft, struct error *err);
void draft_free(struct draft *draft);

/* The fields are in the order of their enums. An edge's target is a node's ordinal. */
bool draft_add_node(struct draft *draft, const uint64_t fields[NODE_FIELD_COUNT]);
bool draft_add_edge(struct draft *draft, const uint64_t fields[EDGE_FIELD_COUNT]);
bool draft_add_string(struct draft *draft, struct text string);

/* Whether there are as many nodes and edges as the header claims. */
bool draft_check_counts(const struct draft *draft);

/* Checks the whole, and only then makes a run of it. */
bool draft_publish(struct draft *draft, struct sink *out);

#endif
