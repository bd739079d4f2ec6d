/*
 * Julia's variables. The way from a module to a global's value differs by version:
 *
 *   1.9   Shop -<native>-> SESSIONS -value-> Dict
 *   1.10  Shop -bindings-> SimpleVector -> Core.Binding -value-> Dict
 *   1.12  the same, or for a constant Core.Binding -partitions-> ... -restriction-> Dict
 *
 * From 1.10 the name is off that way, at Core.Binding -globalref-> GlobalRef -name-> Symbol.
 */
#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"
#include "parsers/julia/snapshot.h"

enum { MODULE_NESTING_MAX = 4, NAME_BYTES_MAX = 200 };

struct binding {
    uint32_t module; /* a node */
    uint32_t symbol; /* a name */
    uint32_t value;  /* a node */
    bool own;
};

struct bindings {
    struct binding *items;
    size_t count;
    size_t capacity;
};

struct vocabulary {
    uint32_t module_kind;
    uint32_t binding_type;
    uint32_t globalref;
    uint32_t mod;
    uint32_t name;
    uint32_t value;
    uint32_t partitions;
    uint32_t restriction;
};

static struct text name_of(const struct snapshot *snapshot, uint32_t node)
{
    return snapshot_text(snapshot, snapshot->node_names[node]);
}

static void add_binding(struct bindings *list, const struct snapshot *snapshot,
                        const struct vocabulary *words, uint32_t binding, uint32_t module)
{
    uint32_t reference = follow_edge(snapshot, binding, words->globalref);
    uint32_t named = module == NODE_NONE ? follow_edge(snapshot, reference, words->name) : binding;
    if (module == NODE_NONE)
        module = follow_edge(snapshot, reference, words->mod);
    uint32_t value = follow_edge(snapshot, binding, words->value);
    if (value == NODE_NONE) {
        uint32_t partition = follow_edge(snapshot, binding, words->partitions);
        value = follow_edge(snapshot, partition, words->restriction);
    }
    if (named == NODE_NONE || value == NODE_NONE)
        return;
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] =
        (struct binding){.module = module, .symbol = snapshot->node_names[named], .value = value};
}

static void collect_bindings(struct bindings *list, const struct snapshot *snapshot,
                             const struct vocabulary *words)
{
    for (uint32_t node = 0; node < snapshot->node_count; node++) {
        if (snapshot->node_names[node] == words->binding_type &&
            snapshot_class(snapshot, node)->type == words->binding_type)
            add_binding(list, snapshot, words, node, NODE_NONE);
        if (snapshot_class(snapshot, node)->kind != words->module_kind)
            continue;
        for (uint32_t e = snapshot->first_edges[node]; e < snapshot->first_edges[node + 1]; e++) {
            uint32_t target = snapshot->edge_targets[e];
            if (snapshot_class(snapshot, target)->type == words->binding_type &&
                snapshot->node_names[target] != words->binding_type)
                add_binding(list, snapshot, words, target, node);
        }
    }
}

/*
 * Marks the bindings that belong to the program and not to Julia. A module has no edge to its
 * parent, so Julia's submodules are found from above: a module that one of Julia's binds under its
 * own name is Julia's too, unless it is Main.
 */
static void mark_own(struct bindings *list, const struct snapshot *snapshot, uint32_t module_kind)
{
    bool *shipped = mem_zeroed(snapshot->node_count, sizeof *shipped);
    for (uint32_t node = 0; node < snapshot->node_count; node++) {
        if (snapshot_class(snapshot, node)->kind == module_kind)
            shipped[node] = julia_ships_module(name_of(snapshot, node));
    }
    for (int depth = 0; depth <= MODULE_NESTING_MAX; depth++) {
        for (size_t n = 0; n < list->count; n++) {
            struct binding *each = &list->items[n];
            each->own = each->module != NODE_NONE && !shipped[each->module];
            if (each->module != NODE_NONE && !each->own &&
                each->symbol == snapshot->node_names[each->value] &&
                !text_equals(name_of(snapshot, each->value), "Main"))
                shipped[each->value] = true;
        }
    }
    free(shipped);
}

static void add_global(struct snapshot *snapshot, const struct binding *binding)
{
    struct text symbol = utf8_head(snapshot_text(snapshot, binding->symbol), NAME_BYTES_MAX);
    /* Those that start with '#' are the compiler's, and hold such things as docstrings. */
    if (snapshot_class(snapshot, binding->value)->machinery || text_first(symbol) == '#')
        return;
    struct buf name = {0};
    if (binding->module != NODE_NONE)
        buf_add(&name, utf8_head(name_of(snapshot, binding->module), NAME_BYTES_MAX));
    buf_separate(&name, ".");
    buf_add(&name, symbol);
    struct variable variable = {
        .kind = binding->own ? VARIABLE_OWN : VARIABLE_RUNTIME,
        .name = name_for_group(snapshot, buf_text(&name)),
        .value = binding->value,
    };
    snapshot_add_variable(snapshot, variable);
    buf_free(&name);
}

/*
 * Adds the globals as variables. One of the program's is left out if it has the same name and value
 * as one of Julia's, because it is then only an import.
 */
static void add_globals(struct snapshot *snapshot, const struct bindings *list)
{
    uint32_t *shipped_as = mem_zeroed(snapshot->node_count, sizeof *shipped_as); /* symbol + 1 */
    for (size_t n = 0; n < list->count; n++) {
        const struct binding *each = &list->items[n];
        if (!each->own)
            shipped_as[each->value] = each->symbol + 1;
    }
    for (size_t n = 0; n < list->count; n++) {
        const struct binding *each = &list->items[n];
        if (!each->own || shipped_as[each->value] != each->symbol + 1)
            add_global(snapshot, each);
    }
    free(shipped_as);
}

static void add_locals(struct snapshot *snapshot)
{
    uint32_t label = name_if_used(snapshot, "local var");
    uint32_t name = name_for_group(snapshot, text_of("(local variables)"));
    for (uint32_t edge = 0; edge < snapshot->edge_count; edge++) {
        uint32_t value = snapshot->edge_targets[edge];
        if (snapshot->edge_labels[edge] == label && snapshot->edge_kinds[edge] == EDGE_INTERNAL &&
            !snapshot_class(snapshot, value)->machinery)
            snapshot_add_variable(snapshot, (struct variable){VARIABLE_LOCAL, name, value});
    }
}

void julia_find_variables(struct snapshot *snapshot)
{
    const struct vocabulary words = {
        .module_kind = name_if_used(snapshot, "module"),
        .binding_type = name_if_used(snapshot, "Core.Binding"),
        .globalref = name_if_used(snapshot, "globalref"),
        .mod = name_if_used(snapshot, "mod"),
        .name = name_if_used(snapshot, "name"),
        .value = name_if_used(snapshot, "value"),
        .partitions = name_if_used(snapshot, "partitions"),
        .restriction = name_if_used(snapshot, "restriction"),
    };
    struct bindings list = {0};
    collect_bindings(&list, snapshot, &words);
    if (list.items) {
        mark_own(&list, snapshot, words.module_kind);
        add_globals(snapshot, &list);
    }
    free(list.items);
    add_locals(snapshot);
    /* If Main and another module hold the same value, Main has usually imported it. */
    sort_variables(snapshot, "Main.");
}
