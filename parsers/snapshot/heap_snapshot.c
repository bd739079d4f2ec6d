/* The .heapsnapshot of Julia and V8: one JSON object, whose keys may come in any order. */
#include "base/mem.h"
#include "base/units.h"
#include "parsers/snapshot/draft.h"

enum { BATCH_RECORDS = 64, BATCH_NUMBERS = BATCH_RECORDS * RECORD_WIDTH_MAX };

enum part { PART_HEADER, PART_NODES, PART_EDGES, PART_STRINGS, PART_COUNT };

static const char *const part_keys[PART_COUNT] = {
    [PART_HEADER] = "snapshot",
    [PART_NODES] = "nodes",
    [PART_EDGES] = "edges",
    [PART_STRINGS] = "strings",
};

struct reading {
    struct json json;
    struct draft draft;
    bool seen[PART_COUNT];
    struct buf early[PART_COUNT]; /* numbers that came before the header, seven bits a byte */
};

static bool add_node(struct draft *draft, const uint64_t *record)
{
    uint64_t fields[NODE_FIELD_COUNT];
    for (size_t i = 0; i < NODE_FIELD_COUNT; i++)
        fields[i] = record[draft->header.nodes.positions[i]];
    return draft_add_node(draft, fields);
}

static bool add_edge(struct draft *draft, const uint64_t *record)
{
    uint64_t fields[EDGE_FIELD_COUNT];
    for (size_t i = 0; i < EDGE_FIELD_COUNT; i++)
        fields[i] = record[draft->header.edges.positions[i]];
    /* The file gives the target as an offset into the array of nodes. */
    if (fields[EDGE_TARGET] % draft->header.nodes.width) {
        return fail(draft->err, "edge %zu points into the middle of a node",
                    (size_t)draft->snapshot->edge_count);
    }
    fields[EDGE_TARGET] /= draft->header.nodes.width;
    return draft_add_edge(draft, fields);
}

static void set_aside(struct json *json, struct buf *early)
{
    uint64_t numbers[BATCH_NUMBERS];
    for (size_t count = BATCH_NUMBERS; count == BATCH_NUMBERS;) {
        count = json_u64_items(json, numbers, BATCH_NUMBERS);
        for (size_t i = 0; i < count; i++) {
            char bytes[10];
            size_t len = 0;
            for (; numbers[i] >= 0x80; numbers[i] >>= 7)
                bytes[len++] = (char)(numbers[i] | 0x80);
            bytes[len++] = (char)numbers[i];
            buf_add(early, (struct text){bytes, len});
        }
    }
}

static size_t take_back(struct text *early, uint64_t *numbers, size_t room)
{
    size_t count = 0;
    for (; count < room && early->len; count++) {
        numbers[count] = 0;
        for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
            byte = (unsigned char)text_first(*early);
            numbers[count] |= (uint64_t)(byte & 0x7F) << shift;
            *early = text_drop(*early, 1);
        }
    }
    return count;
}

/* Takes the numbers from *early if that is given, else from the array that the JSON is in. */
static void read_records(struct reading *reading, enum part part, struct text *early)
{
    struct draft *draft = &reading->draft;
    size_t width = part == PART_NODES ? draft->header.nodes.width : draft->header.edges.width;
    size_t room = width * BATCH_RECORDS;
    uint64_t numbers[BATCH_NUMBERS];
    for (size_t count = room; count == room;) {
        count =
            early ? take_back(early, numbers, room) : json_u64_items(&reading->json, numbers, room);
        size_t used = 0;
        for (; used + width <= count; used += width) {
            if (!(part == PART_NODES ? add_node : add_edge)(draft, numbers + used))
                return;
        }
        if (used < count) {
            fail(draft->err, "\"%s\" ends inside a record: expected %zu numbers, found %zu",
                 part_keys[part], width, count - used);
        }
    }
}

static void read_header(struct reading *reading)
{
    header_read(&reading->draft.header, &reading->json);
    for (enum part part = PART_NODES; part <= PART_EDGES && json_ok(&reading->json); part++) {
        struct text early = buf_text(&reading->early[part]);
        read_records(reading, part, &early);
        buf_free(&reading->early[part]);
    }
}

static void read_part(struct reading *reading, enum part part)
{
    struct json *json = &reading->json;
    struct text string;
    if (reading->seen[part]) {
        fail(&json->error, "the key \"%s\" comes twice", part_keys[part]);
    } else if (part == PART_HEADER) {
        read_header(reading);
    } else if (part == PART_STRINGS) {
        for (json_enter_array(json);
             json_next_item(json) && json_string_head(json, DRAFT_STRING_BYTES_MAX, &string);)
            draft_add_string(&reading->draft, string);
    } else if (json_enter_array(json)) {
        if (reading->seen[PART_HEADER])
            read_records(reading, part, NULL);
        else
            set_aside(json, &reading->early[part]);
    }
    reading->seen[part] = true;
}

static void read_parts(struct reading *reading)
{
    struct json *json = &reading->json;
    struct text key;
    for (json_enter_object(json); json_next_key(json, &key);) {
        enum part part = PART_HEADER;
        while (part < PART_COUNT && !text_equals(key, part_keys[part]))
            part++;
        if (part < PART_COUNT)
            read_part(reading, part);
        else
            json_skip(json);
    }
}

static void conclude(struct reading *reading, struct sink *out)
{
    struct json *json = &reading->json;
    if (json_ok(json) && reading->draft.header.has_meta && !reading->seen[PART_NODES]) {
        sink_explain_empty(out, "only the header of a heap snapshot; a streamed one also needs "
                                "its .nodes, .edges and .strings files, unpacked beside it");
        return;
    }
    for (enum part part = PART_HEADER; part < PART_COUNT; part++) {
        if (!reading->seen[part])
            fail(&json->error, "the key \"%s\" is missing", part_keys[part]);
    }
    if (json_ok(json) && draft_publish(&reading->draft, out)) {
        sink_at_line(out, json->line);
        if (json_peek(json))
            sink_lose_run(out, "more follows the end of the heap snapshot");
    } else if (json->cut_off) {
        sink_fail(out,
                  "the heap snapshot is cut off after %s, and part of one would give wrong sizes; "
                  "take or copy it again",
                  format_value((double)json->in->offset, UNIT_BYTES).text);
    } else if (reading->draft.header.has_meta) {
        sink_fail(out, "damaged heap snapshot: %s", json->error.message);
    } else {
        /* Other JSON has such keys too, and in an archive that is no error. */
        sink_explain_empty(out, "no GC data: not a heap snapshot: %s", json->error.message);
    }
}

static void read_snapshot(void *state, struct stream *in, struct sink *out)
{
    struct reading *reading = state;
    json_open(&reading->json, in);
    draft_init(&reading->draft, &reading->json.error);
    read_parts(reading);
    conclude(reading, out);
    for (enum part part = PART_HEADER; part < PART_COUNT; part++)
        buf_free(&reading->early[part]);
    draft_free(&reading->draft);
    json_close(&reading->json);
}

static bool recognises(struct text head)
{
    static const char *const long_arrays[] = {
        "nodes", "edges", "strings", "locations", "trace_function_infos", "trace_tree",
    };
    if (json_head_has_key(head, "snapshot", '{'))
        return text_contains(head, "\"node_fields\"") || json_head_goes_on(head);
    for (size_t i = 0; i < COUNT_OF(long_arrays); i++) {
        if (json_head_has_key(head, long_arrays[i], '['))
            return json_head_goes_on(head);
    }
    return false;
}

const struct format heap_snapshot_format = {
    .name = "heap-snapshot",
    .summary = "a .heapsnapshot from Julia, Node or Chrome",
    .state_size = sizeof(struct reading),
    .recognises = recognises,
    .read = read_snapshot,
};
