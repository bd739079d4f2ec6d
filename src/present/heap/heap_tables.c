#include "present/heap/heap_tables.h"

#include <stdlib.h>

#include "analysis/heap/heap_paths.h"
#include "base/mem.h"
#include "base/units.h"

static struct label with_sign(struct label magnitude, int64_t value, bool is_change)
{
    return label_printf("%s%s",
                        value < 0                ? "-"
                        : value > 0 && is_change ? "+"
                                                 : "",
                        magnitude.text);
}

struct label show_heap_bytes(int64_t bytes, bool is_change)
{
    return with_sign(format_value((double)llabs(bytes), UNIT_BYTES), bytes, is_change);
}

struct label show_heap_count(int64_t count, bool is_change)
{
    return with_sign(format_count((double)llabs(count)), count, is_change);
}

const char *grouping_title(enum grouping grouping)
{
    return grouping == GROUP_BY_BASE ? "base type" : grouping_name(grouping);
}

char *group_title(struct text name)
{
    struct buf title = {0};
    add_printable_name(&title, name.len ? name : text_of("(no name)"));
    return buf_take(&title);
}

char *describe_contents(const struct heap_subject *subject, const struct group *variable)
{
    struct groups contents = heap_subject_contents(subject, variable);
    struct buf out = {0};
    buf_puts(&out, "");
    for (size_t i = 0; i < contents.count; i++) {
        buf_separate(&out, ", ");
        buf_printf(&out, "%s ", show_heap_count(contents.items[i].count, subject->before).text);
        add_printable_name(&out, contents.items[i].name);
    }
    groups_free(&contents);
    return buf_take(&out);
}

int64_t group_weight(const struct group *group, enum grouping grouping)
{
    return grouping == GROUP_BY_VARIABLE ? group->shallow_bytes : group->retained_bytes;
}

unsigned group_ink(const struct group *group, int64_t weight, bool is_change)
{
    if (is_change)
        return weight > 0 ? INK_ALERT : INK_GOOD;
    return series_ink(!group->own);
}

int64_t groups_scale(const struct groups *groups)
{
    int64_t scale = 1;
    for (size_t i = 0; i < groups->count; i++) {
        int64_t weight = llabs(group_weight(&groups->items[i], groups->grouping));
        scale = weight > scale ? weight : scale;
    }
    return scale;
}

static void add_row(struct table *table, const struct group *group, enum grouping grouping,
                    bool is_change, int64_t scale)
{
    int64_t weight = group_weight(group, grouping);
    unsigned style = group->own ? STYLE_BOLD : INK_PLAIN;
    char *title = group_title(group->name);
    table_add_cell(table, title, style);
    free(title);
    table_add_cell(table, show_heap_count(group->count, is_change).text, INK_PLAIN);
    if (grouping != GROUP_BY_VARIABLE)
        table_add_cell(table, show_heap_bytes(group->shallow_bytes, is_change).text, INK_PLAIN);
    table_add_cell(table, show_heap_bytes(weight, is_change).text, INK_PLAIN);
    table_add_bar(table, (double)llabs(weight) / (double)scale,
                  group_ink(group, weight, is_change));
}

struct table *groups_table(const char *title, const struct heap_subject *subject,
                           const struct groups *groups, int64_t scale)
{
    bool of_variables = groups->grouping == GROUP_BY_VARIABLE;
    struct table *table = table_create(title);
    table_add_column(table, grouping_title(groups->grouping), COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, of_variables ? "objects" : "count", COLUMN_NUMBER,
                     of_variables ? RANK_EXTRA : RANK_ESSENTIAL);
    if (!of_variables)
        table_add_column(table, "shallow", COLUMN_NUMBER, RANK_USEFUL);
    table_add_column(table, of_variables ? "holds" : "retained", COLUMN_NUMBER, RANK_ESSENTIAL);
    table_add_column(table, "", COLUMN_BAR, RANK_LUXURY);
    if (of_variables)
        table_add_column(table, "mostly", COLUMN_TEXT, RANK_ESSENTIAL);
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = &groups->items[i];
        add_row(table, group, groups->grouping, subject->before, scale);
        if (of_variables) {
            char *contents = i < CONTENTS_MAX ? describe_contents(subject, group) : NULL;
            table_add_cell(table, contents, INK_PLAIN);
            free(contents);
        }
    }
    return table;
}
