/*
 * Julia's streamed heap snapshot: a JSON header and three files of packed records, in the byte
 * order of the machine. Edges name their source, and come in no order.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/mem.h"
#include "parsers/input/sources/file.h"
#include "parsers/runtimes.h"
#include "parsers/snapshot/draft.h"

/* A record is one byte of type followed by words. Only the first three words are used. */
enum { WORD_BYTES = 8, NODE_BYTES = 34, EDGE_BYTES = 25 };

struct reading {
    struct draft draft;
    struct error error;
    uint32_t *sources; /* of each edge */
    size_t source_capacity;
};

static uint64_t word_at(const char *words, size_t index)
{
    uint64_t word = 0;
    memcpy(&word, words + index * WORD_BYTES, WORD_BYTES);
    return word;
}

static bool read_metadata(struct reading *reading, struct stream *in)
{
    if (stream_peek(in, 1).len == 0)
        return fail(&reading->error, "is empty, so Julia did not finish the snapshot");
    struct json json;
    struct text key;
    json_open(&json, in);
    for (json_enter_object(&json); json_next_key(&json, &key);) {
        if (text_equals(key, "snapshot"))
            header_read(&reading->draft.header, &json);
        else
            json_skip(&json);
    }
    json_close(&json);
    if (!reading->draft.header.has_meta)
        fail(&json.error, "expected the header of a heap snapshot");
    reading->error = json.error;
    return json_ok(&json);
}

static bool add_node(struct reading *reading, const char *record)
{
    const uint64_t fields[NODE_FIELD_COUNT] = {
        [NODE_TYPE] = (unsigned char)record[0],
        [NODE_NAME] = word_at(record + 1, 0),
        [NODE_ID] = word_at(record + 1, 1),
        [NODE_SIZE] = word_at(record + 1, 2),
    };
    return draft_add_node(&reading->draft, fields);
}

static bool add_edge(struct reading *reading, const char *record)
{
    const struct snapshot *snapshot = reading->draft.snapshot;
    size_t edge = snapshot->edge_count;
    uint64_t source = word_at(record + 1, 1);
    if (source >= snapshot->node_count) {
        return fail(&reading->error,
                    "edge %zu leaves node %" PRIu64 ", which is out of range: there are %" PRIu32,
                    edge, source, snapshot->node_count);
    }
    reading->sources =
        mem_grow(reading->sources, &reading->source_capacity, edge + 1, sizeof(uint32_t));
    reading->sources[edge] = (uint32_t)source;
    const uint64_t fields[EDGE_FIELD_COUNT] = {
        [EDGE_TYPE] = (unsigned char)record[0],
        [EDGE_LABEL] = word_at(record + 1, 0),
        [EDGE_TARGET] = word_at(record + 1, 2),
    };
    return draft_add_edge(&reading->draft, fields);
}

static bool read_records(struct reading *reading, struct stream *in, size_t record_bytes,
                         uint64_t claimed, bool (*add)(struct reading *, const char *))
{
    for (; stream_peek(in, record_bytes).len >= record_bytes; stream_skip(in, record_bytes)) {
        if (!add(reading, stream_buffered(in).ptr))
            return false;
    }
    uint64_t found = in->offset + stream_buffered(in).len;
    return found == claimed * record_bytes ||
           fail(&reading->error,
                "the header claims %" PRIu64 " records of %zu bytes, but there are %" PRIu64
                " bytes: it is cut off, or from another snapshot",
                claimed, record_bytes, found);
}

static bool read_nodes(struct reading *reading, struct stream *in)
{
    return read_records(reading, in, NODE_BYTES, reading->draft.header.nodes.count, add_node);
}

static bool read_edges(struct reading *reading, struct stream *in)
{
    return read_records(reading, in, EDGE_BYTES, reading->draft.header.edges.count, add_edge);
}

/* False if the stream ends first. */
static bool skip_bytes(struct stream *in, uint64_t count)
{
    for (size_t step = 1; count && step; count -= step) {
        step = (size_t)(count < stream_peek(in, 1).len ? count : stream_buffered(in).len);
        stream_skip(in, step);
    }
    return count == 0;
}

static bool read_strings(struct reading *reading, struct stream *in)
{
    for (struct text rest; (rest = stream_peek(in, WORD_BYTES)).len;) {
        size_t number = reading->draft.string_count;
        uint64_t len = rest.len >= WORD_BYTES ? word_at(rest.ptr, 0) : UINT64_MAX;
        size_t kept = len < DRAFT_STRING_BYTES_MAX ? (size_t)len : DRAFT_STRING_BYTES_MAX;
        struct text string =
            text_head(text_drop(stream_peek(in, WORD_BYTES + kept), WORD_BYTES), kept);
        if (!draft_add_string(&reading->draft, string))
            return false;
        if (len > UINT32_MAX || !skip_bytes(in, WORD_BYTES + len))
            return fail(&reading->error, "string %zu runs past the end: the file is cut off",
                        number);
    }
    return true;
}

static const struct part {
    const char *suffix;
    bool (*read)(struct reading *reading, struct stream *in);
} parts[] = {
    {".metadata.json", read_metadata},
    {".nodes", read_nodes},
    {".edges", read_edges},
    {".strings", read_strings},
};

static void *rearranged(void *column, size_t item_size, const uint32_t *places, size_t count)
{
    char *result = mem_resize(NULL, count, item_size);
    for (size_t i = 0; i < count; i++)
        memcpy(result + places[i] * item_size, (char *)column + i * item_size, item_size);
    free(column);
    return result;
}

/* Orders the edges by source node, with a stable counting sort. It overwrites `sources`. */
static void sort_edges(struct snapshot *snapshot, uint32_t *sources)
{
    uint32_t *first = snapshot->first_edges;
    uint32_t count = snapshot->edge_count;
    for (uint32_t edge = 0; edge < count; edge++)
        first[sources[edge]]++;
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        first[node + 1] += first[node];
    uint32_t *places = sources;
    for (uint32_t edge = count; edge-- > 0;)
        places[edge] = --first[sources[edge]];
    snapshot->edge_kinds = rearranged(snapshot->edge_kinds, sizeof(uint8_t), places, count);
    snapshot->edge_labels = rearranged(snapshot->edge_labels, sizeof(uint32_t), places, count);
    snapshot->edge_targets = rearranged(snapshot->edge_targets, sizeof(uint32_t), places, count);
}

static struct text prefix_of(const char *path)
{
    struct text whole = text_of(path);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (text_ends(whole, parts[i].suffix))
            return text_head(whole, whole.len - strlen(parts[i].suffix));
    }
    return whole;
}

static char *part_path(const char *path, const struct part *part)
{
    return string_printf("%.*s%s", TEXT_ARG(prefix_of(path)), part->suffix);
}

static void read_part(struct reading *reading, const struct part *part, const char *path,
                      struct sink *out)
{
    struct file file = {.path = path};
    struct stream in;
    if (!file_open(&file, &in, &reading->error)) {
        sink_fail(out, "a streamed heap snapshot needs all four of its files: %s",
                  reading->error.message);
        return;
    }
    bool sound = part->read(reading, &in);
    if (!sound || failed(&in.fault.error)) {
        sink_fail(out, "damaged heap snapshot: %s: %s", path,
                  failed(&in.fault.error) ? in.fault.error.message : reading->error.message);
    }
    stream_close(&in);
}

static void read_path(void *state, const char *path, struct sink *out)
{
    struct reading *reading = state;
    struct draft *draft = &reading->draft;
    draft_init(draft, &reading->error);
    for (size_t i = 0; i < COUNT_OF(parts) && !sink_failed(out); i++) {
        char *each = part_path(path, &parts[i]);
        read_part(reading, &parts[i], each, out);
        free(each);
    }
    if (!sink_failed(out) && draft_check_counts(draft))
        sort_edges(draft->snapshot, reading->sources);
    free(reading->sources);
    if (!sink_failed(out) && !draft_publish(draft, out))
        sink_fail(out, "damaged heap snapshot: %s", reading->error.message);
    draft_free(draft);
}

/*
 * Whether the path names a streamed snapshot. It may be one of the four files, if another lies
 * beside it, or their common prefix, if no file has that name.
 */
static bool claims_path(const char *path)
{
    if (text_equals(prefix_of(path), path) && (strcmp(path, "-") == 0 || access(path, F_OK) == 0))
        return false;
    bool has_other_part = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *each = part_path(path, &parts[i]);
        has_other_part |= strcmp(each, path) != 0 && access(each, F_OK) == 0;
        free(each);
    }
    return has_other_part;
}

/* A wildcard lists the .edges file first, and reading that one reads the other three too. */
static bool is_later_part(const char *first, const char *path)
{
    return text_same(prefix_of(first), prefix_of(path)) && text_ends(text_of(first), ".edges") &&
           strcmp(first, path) < 0;
}

const struct format julia_stream_format = {
    .name = "julia-stream",
    .summary = "the four files of Julia's take_heap_snapshot(streaming=true)",
    .runtime = &julia_runtime,
    .state_size = sizeof(struct reading),
    .claims_path = claims_path,
    .is_later_part = is_later_part,
    .read_path = read_path,
};
