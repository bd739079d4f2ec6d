#include "analysis/heap/heap_paths.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/units.h"
#include "base/utf8.h"

enum { NAME_BYTES_MAX = 300, STEPS_AT_EACH_END = 6 };

static bool look_alike(const struct snapshot *snapshot, uint32_t a, uint32_t b)
{
    return snapshot->edge_kinds[a] == snapshot->edge_kinds[b] &&
           snapshot->edge_labels[a] == snapshot->edge_labels[b] &&
           snapshot->node_classes[snapshot->edge_targets[a]] ==
               snapshot->node_classes[snapshot->edge_targets[b]];
}

/* Follows each node's incoming edge back for as long as there is one. */
static struct path trace(const struct snapshot *snapshot, const uint32_t *edges, uint32_t node)
{
    struct path path = {0};
    for (; edges[node] != EDGE_NONE; node = snapshot_edge_source(snapshot, edges[node])) {
        if (path.count && look_alike(snapshot, path.steps[path.count - 1].edge, edges[node])) {
            path.steps[path.count - 1].repeats++;
            continue;
        }
        path.steps = mem_grow(path.steps, &path.capacity, path.count + 1, sizeof *path.steps);
        path.steps[path.count++] = (struct step){.edge = edges[node], .repeats = 1};
    }
    for (size_t i = 0; i < path.count / 2; i++) {
        struct step swapped = path.steps[i];
        path.steps[i] = path.steps[path.count - 1 - i];
        path.steps[path.count - 1 - i] = swapped;
    }
    path.reachable = node == 0;
    return path;
}

struct path path_from_root(const struct heap *heap, uint32_t node)
{
    return trace(heap->snapshot, heap->root_edges, node);
}

struct path path_from_holder(const struct heap *heap, uint32_t node)
{
    if (!heap_holder(heap, node))
        return path_from_root(heap, node);
    struct path path = trace(heap->snapshot, heap->holder_edges, node);
    path.variable = heap_holder(heap, node);
    path.reachable = true;
    return path;
}

void path_free(struct path *path)
{
    free(path->steps);
    *path = (struct path){0};
}

void add_printable_name(struct buf *out, struct text name)
{
    char *printable = utf8_printable(utf8_head(name, NAME_BYTES_MAX));
    buf_printf(out, "%s%s", printable, name.len > NAME_BYTES_MAX ? "…" : "");
    free(printable);
}

void edge_describe(struct buf *out, const struct snapshot *snapshot, uint32_t edge)
{
    uint32_t label = snapshot->edge_labels[edge];
    if (snapshot->edge_kinds[edge] == EDGE_HIDDEN) {
        buf_puts(out, ".(data)");
    } else if (snapshot->edge_kinds[edge] != EDGE_ELEMENT) {
        struct text name = snapshot_text(snapshot, label);
        bool is_index =
            name.len && eat_while(&(struct text){name.ptr, name.len}, is_digit).len == name.len;
        buf_puts(out, is_index ? "[" : text_first(name) == '[' ? "" : ".");
        add_printable_name(out, name);
        buf_puts(out, is_index ? "]" : "");
    } else if (label == INDEX_UNKNOWN) {
        buf_puts(out, "[?]");
    } else {
        buf_printf(out, "[%" PRIu32 "]", label);
    }
}

void node_describe(struct buf *out, const struct snapshot *snapshot, uint32_t node)
{
    uint32_t type = snapshot_class(snapshot, node)->type;
    struct text name = snapshot_text(snapshot, snapshot->node_names[node]);
    add_printable_name(out, node == 0 ? text_of("(root)") : snapshot_text(snapshot, type));
    if (snapshot->node_names[node] != type && name.len) {
        buf_puts(out, " \"");
        add_printable_name(out, name);
        buf_putc(out, '"');
    }
}

void step_describe(struct buf *out, const struct snapshot *snapshot, struct step step)
{
    edge_describe(out, snapshot, step.edge);
    if (step.repeats == 2)
        edge_describe(out, snapshot, step.edge);
    else if (step.repeats > 2)
        buf_printf(out, "(%s times)", format_count(step.repeats).text);
}

char *path_text(const struct snapshot *snapshot, const struct path *path)
{
    struct buf out = {0};
    if (!path->variable) {
        buf_puts(&out, path->reachable ? "(root)" : "(no root reaches it)");
    } else if (path->variable->kind == VARIABLE_LOCAL) {
        /* A snapshot does not name locals, so the type is the only clue to which one it is. */
        buf_puts(&out, "(local ");
        node_describe(&out, snapshot, path->variable->value);
        buf_putc(&out, ')');
    } else {
        add_printable_name(&out, snapshot_text(snapshot, path->variable->name));
    }
    for (size_t i = 0; path->reachable && i < path->count; i++) {
        if (i == STEPS_AT_EACH_END && path->count - i > STEPS_AT_EACH_END + 1) {
            i = path->count - STEPS_AT_EACH_END;
            buf_puts(&out, " … ");
        }
        step_describe(&out, snapshot, path->steps[i]);
    }
    return buf_take(&out);
}

char *path_describe(const struct heap *heap, uint32_t node)
{
    struct path path = path_from_holder(heap, node);
    char *text = path_text(heap->snapshot, &path);
    path_free(&path);
    return text;
}
