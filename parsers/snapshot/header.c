#include "parsers/snapshot/header.h"

#include <inttypes.h>

#define COUNT_ABSENT UINT64_MAX

static const char *const node_fields[] = {
    [NODE_TYPE] = "type",      [NODE_NAME] = "name",        [NODE_ID] = "id",
    [NODE_SIZE] = "self_size", [NODE_EDGES] = "edge_count", [NODE_FIELD_COUNT] = NULL,
};

static const char *const edge_fields[] = {
    [EDGE_TYPE] = "type",
    [EDGE_LABEL] = "name_or_index",
    [EDGE_TARGET] = "to_node",
    [EDGE_FIELD_COUNT] = NULL,
};

static void read_strings(struct json *json, struct strings *list)
{
    enum { NAMES_MAX = 100000, NAME_BYTES_MAX = 1000 };
    struct text item;
    strings_free(list);
    for (json_enter_array(json); json_next_item(json) && json_string(json, &item);) {
        strings_push(list, text_copy(text_head(item, NAME_BYTES_MAX)));
        if (list->count > NAMES_MAX)
            fail(&json->error,
                 "a list in the header has more than 100,000 names, which is the limit");
    }
}

static void read_fields(struct json *json, struct record_layout *layout, const char *const *wanted,
                        const char *noun)
{
    struct strings fields = {0};
    read_strings(json, &fields);
    layout->width = fields.count;
    for (size_t i = 0; wanted[i]; i++) {
        size_t position = 0;
        while (position < fields.count && strcmp(fields.items[position], wanted[i]) != 0)
            position++;
        if (position == fields.count)
            fail(&json->error, "the header's %s_fields lack \"%s\"", noun, wanted[i]);
        layout->positions[i] = position;
    }
    strings_free(&fields);
}

/* The first item lists the types; the others only describe the remaining fields. */
static void read_types(struct json *json, struct record_layout *layout)
{
    json_enter_array(json);
    for (bool first = true; json_next_item(json); first = false) {
        if (first)
            read_strings(json, &layout->types);
        else
            json_skip(json);
    }
}

static void read_meta(struct header *header, struct json *json)
{
    struct text key;
    for (json_enter_object(json); json_next_key(json, &key);) {
        if (text_equals(key, "node_fields"))
            read_fields(json, &header->nodes, node_fields, "node");
        else if (text_equals(key, "edge_fields"))
            read_fields(json, &header->edges, edge_fields, "edge");
        else if (text_equals(key, "node_types"))
            read_types(json, &header->nodes);
        else if (text_equals(key, "edge_types"))
            read_types(json, &header->edges);
        else
            json_skip(json);
    }
}

static bool check_layout(const struct record_layout *layout, const char *noun, struct error *err)
{
    if (layout->width == 0)
        return fail(err, "the header lacks meta.%s_fields", noun);
    if (layout->width > RECORD_WIDTH_MAX)
        return fail(err, "more than %d %s_fields, which is the limit", RECORD_WIDTH_MAX, noun);
    if (layout->count == COUNT_ABSENT)
        return fail(err, "the header lacks %s_count", noun);
    if (layout->count > UINT32_MAX) {
        return fail(err, "the header claims %" PRIu64 " %ss; the limit is 2^32 - 1", layout->count,
                    noun);
    }
    return true;
}

bool header_read(struct header *header, struct json *json)
{
    struct text key;
    header->nodes.count = header->edges.count = COUNT_ABSENT;
    for (json_enter_object(json); json_next_key(json, &key);) {
        if (text_equals(key, "meta")) {
            header->has_meta = true;
            read_meta(header, json);
        } else if (text_equals(key, "node_count")) {
            json_u64(json, &header->nodes.count);
        } else if (text_equals(key, "edge_count")) {
            json_u64(json, &header->edges.count);
        } else {
            json_skip(json);
        }
    }
    if (header->edges.types.count > EDGE_TYPES_MAX)
        fail(&json->error, "more than %d edge_types, which is the limit", EDGE_TYPES_MAX);
    return json_ok(json) && check_layout(&header->nodes, "node", &json->error) &&
           check_layout(&header->edges, "edge", &json->error);
}

void header_free(struct header *header)
{
    strings_free(&header->nodes.types);
    strings_free(&header->edges.types);
}
