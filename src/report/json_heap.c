#include "report/json_heap.h"

#include <stdlib.h>

#include "analysis/heap/heap_diff.h"
#include "analysis/heap/heap_paths.h"

/* A path can be as long as the heap is large. */
enum { PATHS_MAX = 20 };

static void put_group(struct json_writer *writer, const struct heap_subject *subject,
                      const struct group *group, bool with_path)
{
    json_begin_one_line(writer, NULL, '{');
    json_put_text(writer, "name", group->name);
    json_put_number(writer, "count", (double)group->count);
    json_put_number(writer, "shallow", (double)group->shallow_bytes);
    json_put_number(writer, "retained", (double)group->retained_bytes);
    if (group->own)
        json_put_bool(writer, "own", true);
    if (with_path && group->example != NODE_NONE) {
        char *path = path_describe(heap_of(subject->after), group->example);
        json_put_string(writer, "path", path);
        free(path);
    }
    json_end(writer, '}');
}

static void put_groups(struct json_writer *writer, const char *key,
                       const struct heap_subject *subject, const struct groups *groups,
                       size_t path_count)
{
    json_begin(writer, key, '[');
    for (size_t i = 0; i < groups->count; i++)
        put_group(writer, subject, &groups->items[i], i < path_count);
    json_end(writer, ']');
}

static void put_globals(struct json_writer *writer, const struct heap_subject *subject,
                        const struct heap_options *options)
{
    struct groups all = heap_subject_groups(subject, GROUP_BY_VARIABLE, (struct scope){0});
    struct groups listed = groups_select(&all, options->match, false, options->top);
    json_put_bool(writer, "globals_complete", listed.complete);
    json_begin(writer, "globals", '[');
    for (size_t i = 0; i < listed.count; i++) {
        const struct group *variable = &listed.items[i];
        json_begin_one_line(writer, NULL, '{');
        json_put_text(writer, "name", variable->name);
        json_put_number(writer, "count", (double)variable->count);
        json_put_number(writer, "held", (double)variable->shallow_bytes);
        if (variable->own)
            json_put_bool(writer, "own", true);
        struct groups contents =
            i < CONTENTS_MAX ? heap_subject_contents(subject, variable) : (struct groups){0};
        if (contents.count)
            put_groups(writer, "mostly", subject, &contents, 0);
        groups_free(&contents);
        json_end(writer, '}');
    }
    json_end(writer, ']');
    groups_free(&listed);
    groups_free(&all);
}

static void put_subject(struct json_writer *writer, struct snapshot *before, struct snapshot *after,
                        const struct heap_options *options)
{
    struct heap_subject subject;
    heap_subject_init(&subject, before, after);
    enum grouping grouping = heap_subject_grouping(&subject, heap_options_grouping(options));
    struct groups all = heap_subject_groups(&subject, grouping, (struct scope){0});
    struct groups listed = groups_select(&all, options->match, false, options->top);
    struct groups own = groups_select(&all, options->match, true, options->top);
    if (before)
        json_put_bool(writer, "same_process", subject.fresh != NULL);
    json_put_string(writer, "group_by", grouping_name(grouping));
    json_put_bool(writer, "groups_complete", listed.complete);
    put_groups(writer, "groups", &subject, &listed, PATHS_MAX);
    put_groups(writer, "own_groups", &subject, &own, PATHS_MAX);
    put_globals(writer, &subject, options);
    groups_free(&own);
    groups_free(&listed);
    groups_free(&all);
    heap_subject_free(&subject);
}

void json_put_heap(struct json_writer *writer, const struct run *run,
                   const struct heap_options *options)
{
    put_subject(writer, NULL, run->snapshot, options);
}

void json_put_heap_diff(struct json_writer *writer, const struct run *base, const struct run *new,
                        const struct heap_options *options)
{
    put_subject(writer, base->snapshot, new->snapshot, options);
}
