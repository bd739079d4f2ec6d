/* The value of a heap snapshot's "snapshot" key, which says how to read the rest. */
#ifndef GCPLOT_PARSERS_SNAPSHOT_HEADER_H
#define GCPLOT_PARSERS_SNAPSHOT_HEADER_H

#include "parsers/input/syntax/json_reader.h"

enum node_field { NODE_TYPE, NODE_NAME, NODE_ID, NODE_SIZE, NODE_EDGES, NODE_FIELD_COUNT };
enum edge_field { EDGE_TYPE, EDGE_LABEL, EDGE_TARGET, EDGE_FIELD_COUNT };

enum { RECORD_WIDTH_MAX = 64, EDGE_TYPES_MAX = 256 };

/* Nodes, or edges. */
struct record_layout {
    uint64_t count;                     /* as claimed: never trusted for an allocation */
    size_t width;                       /* numbers in each record */
    size_t positions[NODE_FIELD_COUNT]; /* of the fields above */
    struct strings types;
};

/* A zeroed one is ready to be read into. */
struct header {
    struct record_layout nodes;
    struct record_layout edges;
    bool has_meta;
};

/* What is wrong with it becomes the JSON reader's error. */
bool header_read(struct header *header, struct json *json);
void header_free(struct header *header);

#endif
