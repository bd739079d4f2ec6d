#include "parsers/snapshot/stored_groups.h"

#include "base/mem.h"
#include "model/snapshot.h"

#define ABSENT (-1)

static struct snapshot *snapshot_of(struct run *run)
{
    if (!run->snapshot) {
        run->snapshot = mem_zeroed(1, sizeof *run->snapshot);
        run->snapshot->stored.variables.grouping = GROUP_BY_VARIABLE;
    }
    return run->snapshot;
}

static int64_t read_amount(struct json *json)
{
    uint64_t amount = 0;
    if (json_u64(json, &amount) && amount <= SNAPSHOT_BYTES_MAX)
        return (int64_t)amount;
    fail(&json->error, "a group's count or size is too large to be real");
    return ABSENT;
}

static bool read_group(struct json *json, struct stored_groups *stored, struct group *group)
{
    struct text key;
    for (json_enter_object(json); json_next_key(json, &key);) {
        if (text_equals(key, "name") && json_string(json, &group->name)) {
            char *copy = text_copy(group->name);
            strings_push(&stored->names, copy);
            group->name.ptr = copy;
        } else if (text_equals(key, "count")) {
            group->count = read_amount(json);
        } else if (text_equals(key, "shallow") || text_equals(key, "held")) {
            group->shallow_bytes = read_amount(json);
        } else if (text_equals(key, "retained")) {
            group->retained_bytes = read_amount(json);
        } else if (text_equals(key, "own")) {
            json_bool(json, &group->own);
        } else {
            json_skip(json);
        }
    }
    bool whole = group->name.ptr && group->count != ABSENT && group->shallow_bytes != ABSENT &&
                 group->retained_bytes != ABSENT;
    return json_ok(json) &&
           (whole || fail(&json->error, "expected a name, a count and sizes in each group"));
}

/* A group can be listed twice: among the largest, and among the program's own. */
static bool is_first_of_its_name(struct snapshot *snapshot, const struct groups *list,
                                 struct text name)
{
    struct buf key = {0};
    buf_putc(&key, list->grouping == GROUP_BY_VARIABLE ? 'v' : 'g');
    buf_add(&key, name);
    size_t known = snapshot->names.count;
    intern_add(&snapshot->names, buf_text(&key));
    buf_free(&key);
    return snapshot->names.count > known;
}

static void read_list(struct json *json, struct snapshot *snapshot, struct groups *list)
{
    for (json_enter_array(json); json_next_item(json);) {
        struct group group = {
            .example = NODE_NONE,
            .count = ABSENT,
            .shallow_bytes = ABSENT,
            .retained_bytes = list->grouping == GROUP_BY_VARIABLE ? 0 : ABSENT,
        };
        if (read_group(json, &snapshot->stored, &group) &&
            is_first_of_its_name(snapshot, list, group.name))
            groups_push(list, group);
    }
}

static void read_grouping(struct json *json, struct groups *list)
{
    struct text name;
    if (json_string(json, &name) && !grouping_find(name, &list->grouping))
        fail(&json->error, "expected kind, base or type as group_by, found %s", excerpt(name).text);
}

bool stored_groups_read(struct json *json, struct text key, struct run *run)
{
    if (text_equals(key, "groups") || text_equals(key, "own_groups"))
        read_list(json, snapshot_of(run), &snapshot_of(run)->stored.groups);
    else if (text_equals(key, "globals"))
        read_list(json, snapshot_of(run), &snapshot_of(run)->stored.variables);
    else if (text_equals(key, "group_by"))
        read_grouping(json, &snapshot_of(run)->stored.groups);
    else if (text_equals(key, "groups_complete"))
        json_bool(json, &snapshot_of(run)->stored.groups.complete);
    else if (text_equals(key, "globals_complete"))
        json_bool(json, &snapshot_of(run)->stored.variables.complete);
    else
        return false;
    return true;
}
