#include "model/groups.h"

#include <stdlib.h>

#include "base/mem.h"

const char *grouping_name(enum grouping grouping)
{
    static const char *const names[GROUPING_COUNT] = {
        [GROUP_BY_BASE] = "base",
        [GROUP_BY_KIND] = "kind",
        [GROUP_BY_TYPE] = "type",
        [GROUP_BY_VARIABLE] = "variable",
    };
    return names[grouping];
}

bool grouping_find(struct text name, enum grouping *grouping)
{
    for (enum grouping each = GROUP_BY_BASE; each <= GROUP_BY_TYPE; each++) {
        if (text_equals(name, grouping_name(each))) {
            *grouping = each;
            return true;
        }
    }
    return false;
}

void groups_push(struct groups *groups, struct group group)
{
    groups->items = mem_grow(groups->items, &groups->capacity, groups->count + 1, sizeof group);
    groups->items[groups->count++] = group;
}

static int larger_first(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

static int by_name(const void *left, const void *right)
{
    struct text a = ((const struct group *)left)->name;
    struct text b = ((const struct group *)right)->name;
    int order = memcmp(a.ptr, b.ptr, size_min(a.len, b.len));
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static int by_retained(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    int order = larger_first(a->retained_bytes, b->retained_bytes);
    return order ? order : by_name(a, b);
}

static int by_shallow(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    int order = larger_first(a->shallow_bytes, b->shallow_bytes);
    return order ? order : by_retained(a, b);
}

static int by_count(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    int order = larger_first(a->count, b->count);
    return order ? order : by_retained(a, b);
}

void groups_sort(struct groups *groups, enum group_order order)
{
    static int (*const comparisons[])(const void *, const void *) = {
        [ORDER_RETAINED] = by_retained,
        [ORDER_SHALLOW] = by_shallow,
        [ORDER_COUNT] = by_count,
        [ORDER_NAME] = by_name,
    };
    if (groups->count)
        qsort(groups->items, groups->count, sizeof *groups->items, comparisons[order]);
}

struct groups groups_select(const struct groups *groups, const char *match, bool own_only,
                            size_t top)
{
    struct groups chosen = {.grouping = groups->grouping};
    for (size_t i = 0; i < groups->count && (top == 0 || chosen.count < top); i++) {
        const struct group *group = &groups->items[i];
        if ((group->own || !own_only) && (!match || text_contains_nocase(group->name, match)))
            groups_push(&chosen, *group);
    }
    chosen.complete = groups->complete && chosen.count == groups->count;
    return chosen;
}

void groups_free(struct groups *groups)
{
    free(groups->items);
    *groups = (struct groups){0};
}
