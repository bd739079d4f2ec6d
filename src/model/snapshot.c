#include "model/snapshot.h"

#include <stdlib.h>

#include "base/mem.h"

uint32_t snapshot_edge_source(const struct snapshot *snapshot, uint32_t edge)
{
    uint32_t low = 0;
    for (uint32_t high = snapshot->node_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (snapshot->first_edges[middle + 1] <= edge)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t snapshot_add_class(struct snapshot *snapshot, struct node_class node_class)
{
    snapshot->classes = mem_grow(snapshot->classes, &snapshot->class_capacity,
                                 snapshot->class_count + 1, sizeof node_class);
    snapshot->classes[snapshot->class_count] = node_class;
    return (uint32_t)snapshot->class_count++;
}

void snapshot_add_variable(struct snapshot *snapshot, struct variable variable)
{
    snapshot->variables = mem_grow(snapshot->variables, &snapshot->variable_capacity,
                                   snapshot->variable_count + 1, sizeof variable);
    snapshot->variables[snapshot->variable_count++] = variable;
}

void snapshot_destroy(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    if (snapshot->heap)
        snapshot->release_heap(snapshot->heap);
    intern_free(&snapshot->names);
    free(snapshot->node_names);
    free(snapshot->node_classes);
    free(snapshot->ids);
    free(snapshot->sizes);
    free(snapshot->first_edges);
    free(snapshot->edge_kinds);
    free(snapshot->edge_labels);
    free(snapshot->edge_targets);
    free(snapshot->classes);
    free(snapshot->variables);
    groups_free(&snapshot->stored.groups);
    groups_free(&snapshot->stored.variables);
    strings_free(&snapshot->stored.names);
    free(snapshot);
}
