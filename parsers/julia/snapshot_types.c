/*
 * Works out the kind, type and base type of each node in a Julia snapshot.
 *
 * The header lists type names, called entries here, and each node has an index into that list.
 * Julia 1.12 lists every object type but stores the index in one byte, so it wraps round and
 * several entries share each value. The node's name is always right, and is used to choose between
 * them.
 */
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/julia/snapshot.h"

enum { TYPE_WRAP = 256, TAG_BYTES = 8 };

/* Each kind before KIND_OBJECT has an entry of its own in the header. */
enum kind {
    KIND_SYNTHETIC,
    KIND_STRING,
    KIND_SYMBOL,
    KIND_DATATYPE,
    KIND_SVEC,
    KIND_MODULE,
    KIND_TASK,
    KIND_ARRAY,
    KIND_OBJECT,
    KIND_BUFFER,
    KIND_NAMED_BINDING, /* 1.9 names a global's binding after the variable */
    KIND_COUNT,
};

static const struct {
    const char *entry;
    const char *name;
    const char *type;       /* NULL where the node's name is its type */
    const char *name_start; /* what the name of every such node starts with; or NULL */
    bool machinery;
} kinds[KIND_COUNT] = {
    [KIND_SYNTHETIC] = {.entry = "synthetic", .name = "synthetic", .machinery = true},
    [KIND_STRING] = {.entry = "String", .name = "string", .type = "String"},
    [KIND_SYMBOL] = {.entry = "jl_sym_t", .name = "symbol", .type = "Symbol", .machinery = true},
    [KIND_DATATYPE] = {.entry = "jl_datatype_t",
                       .name = "datatype",
                       .type = "DataType",
                       .machinery = true},
    [KIND_SVEC] = {.entry = "jl_svec_t",
                   .name = "svec",
                   .type = "SimpleVector",
                   .name_start = "SimpleVector"},
    [KIND_MODULE] = {.entry = "jl_module_t", .name = "module", .type = "Module", .machinery = true},
    [KIND_TASK] = {.entry = "jl_task_t", .name = "task", .type = "Task", .name_start = "Task"},
    [KIND_ARRAY] = {.entry = "jl_array_t", .name = "array", .name_start = "Array{"},
    [KIND_OBJECT] = {.name = "object"},
    [KIND_BUFFER] = {.name = "buffer"},
    [KIND_NAMED_BINDING] = {.name = "object", .type = "Core.Binding"},
};

struct classifier {
    struct snapshot *snapshot;
    uint32_t index_mask;           /* the bits of an entry's index that the file kept */
    uint32_t indexes[KIND_OBJECT]; /* of each kind's entry, masked; or NAME_NONE */
    uint32_t *entry_of_name; /* for each name, the masked index + 1 of its object type; or 0 */
    uint32_t super;
};

static bool is_among(struct text name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (text_equals(name, list[i]))
            return true;
    }
    return false;
}

bool julia_ships_module(struct text name)
{
    static const char *const modules[] = {
        "Base",
        "Core",
        "ArgTools",
        "Artifacts",
        "Base64",
        "CRC32c",
        "Compiler",
        "Dates",
        "DelimitedFiles",
        "Distributed",
        "Downloads",
        "FileWatching",
        "Future",
        "InteractiveUtils",
        "JuliaSyntax",
        "JuliaSyntaxHighlighting",
        "LazyArtifacts",
        "LibCURL",
        "LibGit2",
        "Libdl",
        "LinearAlgebra",
        "Logging",
        "Markdown",
        "Mmap",
        "NetworkOptions",
        "Pkg",
        "Printf",
        "Profile",
        "REPL",
        "Random",
        "SHA",
        "Serialization",
        "SharedArrays",
        "Sockets",
        "SparseArrays",
        "Statistics",
        "StyledStrings",
        "SuiteSparse",
        "TOML",
        "Tar",
        "Test",
        "UUIDs",
        "Unicode",
        "anonymous",
    };
    return text_ends(name, "_jll") || is_among(name, modules, COUNT_OF(modules));
}

static enum kind kind_of_entry(const char *entry)
{
    enum kind kind = KIND_SYNTHETIC;
    while (kind < KIND_OBJECT && strcmp(entry, kinds[kind].entry) != 0)
        kind++;
    return kind;
}

static bool julia_wrote(const struct strings *types)
{
    for (size_t i = 0; i < types->count; i++) {
        if (kind_of_entry(types->items[i]) > KIND_SYNTHETIC &&
            kind_of_entry(types->items[i]) < KIND_OBJECT)
            return true;
    }
    return false;
}

static void index_entries(struct classifier *classifier, const struct strings *types)
{
    const struct snapshot *snapshot = classifier->snapshot;
    classifier->index_mask = TYPE_WRAP - 1;
    for (uint32_t node = 0; node < snapshot->node_count; node++) {
        if (snapshot->node_classes[node] >= TYPE_WRAP)
            classifier->index_mask = UINT32_MAX;
    }
    for (enum kind kind = KIND_SYNTHETIC; kind < KIND_OBJECT; kind++)
        classifier->indexes[kind] = NAME_NONE;
    classifier->entry_of_name = mem_zeroed(snapshot->names.count, sizeof(uint32_t));
    for (size_t i = 0; i < types->count; i++) {
        uint32_t index = (uint32_t)i & classifier->index_mask;
        enum kind kind = kind_of_entry(types->items[i]);
        uint32_t name = name_if_used(snapshot, types->items[i]);
        if (kind < KIND_OBJECT)
            classifier->indexes[kind] = index;
        else if (name != NAME_NONE && strcmp(types->items[i], "object") != 0)
            classifier->entry_of_name[name] = index + 1;
    }
}

/* Whether the node itself shows that it is of this kind. */
static bool bears_out(const struct classifier *classifier, uint32_t node, enum kind kind)
{
    const struct snapshot *snapshot = classifier->snapshot;
    struct text name = snapshot_text(snapshot, snapshot->node_names[node]);
    if (kind == KIND_DATATYPE)
        return follow_edge(snapshot, node, classifier->super) != NODE_NONE;
    if (kind == KIND_STRING || kind == KIND_SYMBOL) {
        return snapshot->first_edges[node] == snapshot->first_edges[node + 1] &&
               snapshot->sizes[node] == TAG_BYTES + name.len;
    }
    return kinds[kind].name_start && text_starts(name, kinds[kind].name_start);
}

static enum kind kind_of_node(const struct classifier *classifier, uint32_t node)
{
    uint32_t index = classifier->snapshot->node_classes[node];
    enum kind found = KIND_OBJECT;
    for (enum kind kind = KIND_SYNTHETIC; kind < KIND_OBJECT; kind++) {
        if (classifier->indexes[kind] == index &&
            (found == KIND_OBJECT || bears_out(classifier, node, kind)))
            found = kind;
    }
    if (found == KIND_OBJECT ||
        classifier->entry_of_name[classifier->snapshot->node_names[node]] != index + 1)
        return found;
    /*
     * The node is named after an object type whose index wrapped round to this kind's. It is an
     * object of that type, unless its shape shows it to be the type itself or a string or symbol of
     * that name.
     */
    return !kinds[found].name_start && bears_out(classifier, node, found) ? found : KIND_OBJECT;
}

/* Finds buffers and Julia 1.9's bindings, which only the edge that leads to them identifies. */
static void refine_objects(const struct snapshot *snapshot, uint8_t *node_kinds)
{
    uint32_t native = name_if_used(snapshot, "<native>");
    for (uint32_t edge = 0; edge < snapshot->edge_count; edge++) {
        enum edge_kind kind = snapshot->edge_kinds[edge];
        bool is_native = kind == EDGE_FIELD && snapshot->edge_labels[edge] == native;
        uint32_t target = snapshot->edge_targets[edge];
        if ((kind != EDGE_HIDDEN && !is_native) || node_kinds[target] != KIND_OBJECT)
            continue;
        if (is_native && node_kinds[snapshot_edge_source(snapshot, edge)] == KIND_MODULE)
            node_kinds[target] = KIND_NAMED_BINDING;
        if (!is_native && text_first(snapshot_text(snapshot, snapshot->node_names[target])) == '<')
            node_kinds[target] = KIND_BUFFER;
    }
}

static struct text base_of(struct text type)
{
    size_t len = 0;
    for (bool quoted = false; len < type.len; len++) {
        char c = type.ptr[len];
        if (!quoted && (c == '{' || c == '('))
            break;
        if (c == '"')
            quoted = !quoted;
        len += quoted && c == '\\';
    }
    struct text base = len ? text_head(type, len) : type;
    return text_equals(base, "NTuple") ? text_of("Tuple") : base;
}

/*
 * Whether the program or one of its packages defines the type. Julia prints a type after its
 * modules, outermost first, and prints a built-in type without any.
 */
static bool is_own(struct text base)
{
    struct text module = eat_field(&base, '.');
    return base.len && !text_contains(module, "\"") && !julia_ships_module(module);
}

/*
 * Whether the type is part of Julia's own machinery. All the code and types of the process can be
 * reached from such an object, so it does not count as a variable's data.
 */
static bool is_machinery(struct text base)
{
    static const char *const bases[] = {
        "Core.Binding",      "Core.BindingPartition",
        "Core.CodeInfo",     "Core.CodeInstance",
        "Core.MethodCache",  "Core.MethodInstance",
        "Core.MethodTable",  "Core.TypeMapEntry",
        "Core.TypeMapLevel", "Core.TypeName",
        "GlobalRef",         "Method",
        "TypeVar",           "Union",
        "UnionAll",          "typeof",
        "Core.EvalInto",     "Base.IncludeInto",
    };
    return is_among(base, bases, COUNT_OF(bases));
}

static uint32_t add_class(struct snapshot *snapshot, enum kind kind, uint32_t name)
{
    struct text type = kinds[kind].type ? text_of(kinds[kind].type) : snapshot_text(snapshot, name);
    struct node_class made = {.type = name_for_group(snapshot, type)};
    made.base = name_for_group(snapshot, base_of(snapshot_text(snapshot, made.type)));
    made.kind = name_for_group(snapshot, text_of(kinds[kind].name));
    struct text base = snapshot_text(snapshot, made.base);
    made.own = kind == KIND_OBJECT && is_own(base);
    made.machinery = kinds[kind].machinery || is_machinery(base);
    return snapshot_add_class(snapshot, made);
}

static void assign_classes(struct snapshot *snapshot, const uint8_t *node_kinds)
{
    uint32_t *classes[KIND_COUNT]; /* for each kind and name, the class's number + 1; or 0 */
    for (enum kind kind = KIND_SYNTHETIC; kind < KIND_COUNT; kind++)
        classes[kind] = mem_zeroed(kinds[kind].type ? 1 : snapshot->names.count, sizeof(uint32_t));
    for (uint32_t node = 0; node < snapshot->node_count; node++) {
        enum kind kind = node_kinds[node];
        uint32_t name = snapshot->node_names[node];
        uint32_t *known = &classes[kind][kinds[kind].type ? 0 : name];
        if (*known == 0)
            *known = add_class(snapshot, kind, name) + 1;
        snapshot->node_classes[node] = *known - 1;
    }
    for (enum kind kind = KIND_SYNTHETIC; kind < KIND_COUNT; kind++)
        free(classes[kind]);
}

static void julia_classify(struct snapshot *snapshot, const struct strings *types)
{
    struct classifier classifier = {.snapshot = snapshot, .super = name_if_used(snapshot, "super")};
    index_entries(&classifier, types);
    uint8_t *node_kinds = mem_zeroed(snapshot->node_count, sizeof *node_kinds);
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        node_kinds[node] = (uint8_t)kind_of_node(&classifier, node);
    free(classifier.entry_of_name);
    refine_objects(snapshot, node_kinds);
    assign_classes(snapshot, node_kinds);
    free(node_kinds);
}

const struct snapshot_dialect julia_dialect = {julia_wrote, julia_classify, julia_find_variables};
