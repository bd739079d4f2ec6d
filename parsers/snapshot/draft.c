#include "parsers/snapshot/draft.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/runtimes.h"
#include "parsers/snapshot/dialect.h"

void draft_init(struct draft *draft, struct error *err)
{
    *draft = (struct draft){.snapshot = mem_zeroed(1, sizeof *draft->snapshot), .err = err};
}

void draft_free(struct draft *draft)
{
    header_free(&draft->header);
    snapshot_destroy(draft->snapshot);
    free(draft->string_names);
}

/* Columns grow with the data that arrives; the header's claim can only stop them. */
static bool widen(struct draft *draft, size_t *capacity, uint64_t claimed, const char *noun)
{
    if (*capacity == claimed) {
        return fail(draft->err, "the header claims %" PRIu64 " %ss, but there are more", claimed,
                    noun);
    }
    *capacity = size_min(size_max(*capacity * 2, 1024), (size_t)claimed);
    return true;
}

static bool grow_nodes(struct draft *draft)
{
    struct snapshot *snapshot = draft->snapshot;
    if (!widen(draft, &draft->node_capacity, draft->header.nodes.count, "node"))
        return false;
    size_t room = draft->node_capacity;
    snapshot->node_names = mem_resize(snapshot->node_names, room, sizeof(uint32_t));
    snapshot->node_classes = mem_resize(snapshot->node_classes, room, sizeof(uint32_t));
    snapshot->ids = mem_resize(snapshot->ids, room, sizeof(uint64_t));
    snapshot->sizes = mem_resize(snapshot->sizes, room, sizeof(uint64_t));
    snapshot->first_edges = mem_resize(snapshot->first_edges, room + 1, sizeof(uint32_t));
    snapshot->first_edges[0] = 0;
    return true;
}

static bool grow_edges(struct draft *draft)
{
    struct snapshot *snapshot = draft->snapshot;
    if (!widen(draft, &draft->edge_capacity, draft->header.edges.count, "edge"))
        return false;
    size_t room = draft->edge_capacity;
    snapshot->edge_kinds = mem_resize(snapshot->edge_kinds, room, sizeof(uint8_t));
    snapshot->edge_labels = mem_resize(snapshot->edge_labels, room, sizeof(uint32_t));
    snapshot->edge_targets = mem_resize(snapshot->edge_targets, room, sizeof(uint32_t));
    return true;
}

static bool out_of_range(const struct draft *draft, const char *noun, uint32_t ordinal,
                         const char *part, uint64_t index, uint64_t count)
{
    return fail(draft->err,
                "%s %" PRIu32 " refers to %s %" PRIu64
                "%s, which is out of range: there are %" PRIu64,
                noun, ordinal, part, index, index == INDEX_UNKNOWN ? " or above" : "", count);
}

/* Julia writes 2^64 - 1 for an index that it does not know. */
static uint32_t narrow_index(uint64_t index)
{
    return index < INDEX_UNKNOWN ? (uint32_t)index : INDEX_UNKNOWN;
}

bool draft_add_node(struct draft *draft, const uint64_t fields[NODE_FIELD_COUNT])
{
    struct snapshot *snapshot = draft->snapshot;
    const struct header *header = &draft->header;
    uint32_t node = snapshot->node_count;
    if (node == draft->node_capacity && !grow_nodes(draft))
        return false;
    if (fields[NODE_TYPE] >= header->nodes.types.count)
        return out_of_range(draft, "node", node, "type", fields[NODE_TYPE],
                            header->nodes.types.count);
    if (fields[NODE_SIZE] > SNAPSHOT_BYTES_MAX - snapshot->total_bytes) {
        return fail(draft->err, "node %" PRIu32 " has a size of %" PRIu64 ", too large to be real",
                    node, fields[NODE_SIZE]);
    }
    if (fields[NODE_EDGES] > header->edges.count - snapshot->first_edges[node]) {
        return fail(draft->err,
                    "the header claims %" PRIu64 " edges, but the nodes up to %" PRIu32
                    " have more",
                    header->edges.count, node);
    }
    snapshot->node_classes[node] = (uint32_t)fields[NODE_TYPE];
    snapshot->node_names[node] = narrow_index(fields[NODE_NAME]);
    snapshot->ids[node] = fields[NODE_ID];
    snapshot->sizes[node] = fields[NODE_SIZE];
    snapshot->first_edges[node + 1] = snapshot->first_edges[node] + (uint32_t)fields[NODE_EDGES];
    snapshot->total_bytes += fields[NODE_SIZE];
    snapshot->node_count++;
    return true;
}

bool draft_add_edge(struct draft *draft, const uint64_t fields[EDGE_FIELD_COUNT])
{
    struct snapshot *snapshot = draft->snapshot;
    const struct header *header = &draft->header;
    uint32_t edge = snapshot->edge_count;
    if (edge == draft->edge_capacity && !grow_edges(draft))
        return false;
    if (fields[EDGE_TYPE] >= header->edges.types.count)
        return out_of_range(draft, "edge", edge, "type", fields[EDGE_TYPE],
                            header->edges.types.count);
    if (fields[EDGE_TARGET] >= header->nodes.count)
        return out_of_range(draft, "edge", edge, "node", fields[EDGE_TARGET], header->nodes.count);
    snapshot->edge_kinds[edge] = (uint8_t)fields[EDGE_TYPE];
    snapshot->edge_labels[edge] = narrow_index(fields[EDGE_LABEL]);
    snapshot->edge_targets[edge] = (uint32_t)fields[EDGE_TARGET];
    snapshot->edge_count++;
    return true;
}

bool draft_add_string(struct draft *draft, struct text string)
{
    if (draft->string_count == INDEX_UNKNOWN)
        return fail(draft->err, "more than 2^32 - 1 strings, which is the limit");
    draft->string_names = mem_grow(draft->string_names, &draft->string_capacity,
                                   draft->string_count + 1, sizeof(uint32_t));
    draft->string_names[draft->string_count++] = intern_add(&draft->snapshot->names, string);
    return true;
}

static bool check_count(const struct draft *draft, uint64_t claimed, const char *noun,
                        const char *finding, uint32_t found)
{
    return claimed == found ||
           fail(draft->err, "the header claims %" PRIu64 " %ss, but %s %" PRIu32, claimed, noun,
                finding, found);
}

bool draft_check_counts(const struct draft *draft)
{
    const struct snapshot *snapshot = draft->snapshot;
    return check_count(draft, draft->header.nodes.count, "node", "there are",
                       snapshot->node_count) &&
           check_count(draft, draft->header.edges.count, "edge", "there are",
                       snapshot->edge_count) &&
           (snapshot_has_graph(snapshot) || fail(draft->err, "it has no nodes, not even a root"));
}

static bool resolve_string(const struct draft *draft, const char *noun, uint32_t ordinal,
                           uint32_t *index)
{
    if (*index >= draft->string_count)
        return out_of_range(draft, noun, ordinal, "string", *index, draft->string_count);
    *index = draft->string_names[*index];
    return true;
}

static enum edge_kind edge_kind_named(const char *type)
{
    static const struct {
        const char *type;
        enum edge_kind kind;
    } kinds[] = {
        {"property", EDGE_FIELD}, {"context", EDGE_FIELD},     {"element", EDGE_ELEMENT},
        {"hidden", EDGE_HIDDEN},  {"shortcut", EDGE_SHORTCUT}, {"weak", EDGE_WEAK},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(type, kinds[i].type) == 0)
            return kinds[i].kind;
    }
    return EDGE_INTERNAL;
}

static bool resolve_indexes(struct draft *draft)
{
    struct snapshot *snapshot = draft->snapshot;
    for (uint32_t node = 0; node < snapshot->node_count; node++) {
        if (!resolve_string(draft, "node", node, &snapshot->node_names[node]))
            return false;
    }
    uint8_t kinds[EDGE_TYPES_MAX] = {0};
    for (size_t type = 0; type < draft->header.edges.types.count; type++)
        kinds[type] = (uint8_t)edge_kind_named(draft->header.edges.types.items[type]);
    for (uint32_t edge = 0; edge < snapshot->edge_count; edge++) {
        uint8_t kind = snapshot->edge_kinds[edge] = kinds[snapshot->edge_kinds[edge]];
        if (kind != EDGE_ELEMENT && kind != EDGE_HIDDEN &&
            !resolve_string(draft, "edge", edge, &snapshot->edge_labels[edge]))
            return false;
    }
    return true;
}

static const struct runtime *writer_of(const struct strings *types)
{
    const struct runtime *otherwise = NULL;
    for (const struct runtime *const *each = runtimes_all(); *each; each++) {
        const struct snapshot_dialect *dialect = (*each)->snapshots;
        if (dialect && !dialect->wrote)
            otherwise = *each;
        else if (dialect && dialect->wrote(types))
            return *each;
    }
    return otherwise;
}

bool draft_publish(struct draft *draft, struct sink *out)
{
    struct snapshot *snapshot = draft->snapshot;
    if (!draft_check_counts(draft) ||
        !check_count(draft, snapshot->edge_count, "edge", "the nodes have",
                     snapshot->first_edges[snapshot->node_count]) ||
        !resolve_indexes(draft))
        return false;

    const struct strings *types = &draft->header.nodes.types;
    struct run *run = sink_run(out);
    run->runtime = writer_of(types);
    run->runtime->snapshots->classify(snapshot, types);
    run->runtime->snapshots->find_variables(snapshot);
    run->generation_count = 0;
    run->snapshot = snapshot;
    draft->snapshot = NULL;
    run_report(run, metric_plain(Q_SNAPSHOT_NODES), snapshot->node_count);
    run_report(run, metric_plain(Q_SNAPSHOT_EDGES), snapshot->edge_count);
    run_report(run, metric_plain(Q_SNAPSHOT_SIZE), (double)snapshot->total_bytes);
    return true;
}
