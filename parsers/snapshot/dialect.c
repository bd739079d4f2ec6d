#include "parsers/snapshot/dialect.h"

#include <stdlib.h>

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

struct named_variable {
    const char *name;
    bool comes_last;
    struct variable variable;
};

static int by_name(const void *left, const void *right)
{
    const struct named_variable *a = left;
    const struct named_variable *b = right;
    int order = a->comes_last - b->comes_last;
    if (order == 0 && a->name != b->name)
        order = strcmp(a->name, b->name);
    return order
               ? order
               : (a->variable.value > b->variable.value) - (a->variable.value < b->variable.value);
}

void sort_variables(struct snapshot *snapshot, const char *last_prefix)
{
    struct named_variable *named = mem_zeroed(snapshot->variable_count, sizeof *named);
    for (size_t i = 0; i < snapshot->variable_count; i++) {
        named[i].variable = snapshot->variables[i];
        named[i].name = snapshot_text(snapshot, named[i].variable.name).ptr;
        named[i].comes_last = last_prefix && text_starts(text_of(named[i].name), last_prefix);
    }
    qsort(named, snapshot->variable_count, sizeof *named, by_name);
    for (size_t i = 0; i < snapshot->variable_count; i++)
        snapshot->variables[i] = named[i].variable;
    free(named);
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
