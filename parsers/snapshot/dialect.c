#include "parsers/snapshot/dialect.h"

#include "base/mem.h"
#include "base/utf8.h"

enum { EDGES_SEARCHED_MAX = 32 };

uint32_t name_if_used(const struct snapshot *snapshot, const char *name)
{
    uint32_t number = NAME_NONE;
    intern_find(&snapshot->names, text_of(name), &number);
    return number;
}

uint32_t name_for_group(struct snapshot *snapshot, struct text text)
{
    struct buf valid = {0};
    while (text.len)
        utf8_add(&valid, utf8_next(&text));
    uint32_t name = intern_add(&snapshot->names, buf_text(&valid));
    buf_free(&valid);
    return name;
}

uint32_t follow_edge(const struct snapshot *snapshot, uint32_t node, uint32_t label)
{
    if (node == NODE_NONE)
        return NODE_NONE;
    size_t first = snapshot->first_edges[node];
    size_t end = size_min(snapshot->first_edges[node + 1], first + EDGES_SEARCHED_MAX);
    for (size_t edge = first; edge < end; edge++) {
        enum edge_kind kind = snapshot->edge_kinds[edge];
        if ((kind == EDGE_FIELD || kind == EDGE_INTERNAL) && snapshot->edge_labels[edge] == label)
            return snapshot->edge_targets[edge];
    }
    return NODE_NONE;
}
