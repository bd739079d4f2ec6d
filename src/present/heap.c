#include "present/heap.h"

#include <stdlib.h>

#include "analysis/heap_paths.h"
#include "base/mem.h"
#include "base/units.h"
#include "present/heap_tables.h"

enum { OWN_PATHS = 3, PATHS = 5, SHRUNK_ROWS = 5 };

/* Less than one part in this many of a table's largest row is not worth singling out. */
enum { TRIFLING_PARTS = 1000 };

/* A variable is in the headline only if it accounts for this much of the heap, or of its change. */
#define HEADLINE_SHARE 0.01

struct survey {
    struct page *page;
    const struct heap_options *options;
    struct heap_subject subject;
    struct groups groups; /* those that match */
    struct groups variables;
};

enum grouping heap_options_grouping(const struct heap_options *options)
{
    enum grouping grouping = GROUP_BY_BASE;
    if (options->group_by)
        grouping_find(text_of(options->group_by), &grouping);
    return grouping;
}

static struct groups matching_groups(const struct survey *survey, enum grouping grouping)
{
    struct groups all = heap_subject_groups(&survey->subject, grouping, (struct scope){0});
    struct groups matching = groups_select(&all, survey->options->match, false, 0);
    groups_free(&all);
    return matching;
}

static void survey_init(struct survey *survey, struct page *page, const struct run *base,
                        const struct run *run, const struct heap_options *options)
{
    *survey = (struct survey){.page = page, .options = options};
    heap_subject_init(&survey->subject, base ? base->snapshot : NULL, run->snapshot);
    enum grouping wanted = heap_options_grouping(options);
    survey->groups = matching_groups(survey, heap_subject_grouping(&survey->subject, wanted));
    survey->variables = matching_groups(survey, GROUP_BY_VARIABLE);
}

static void survey_free(struct survey *survey)
{
    groups_free(&survey->groups);
    groups_free(&survey->variables);
    heap_subject_free(&survey->subject);
}

/* The tables that lead up to the main one are half as long. */
static size_t rows_of_lead_table(const struct survey *survey)
{
    return survey->options->top - survey->options->top / 2;
}

static bool is_own(const struct group *group)
{
    return group->own;
}

/* The roots have no size, and retain everything. */
static bool is_substantial(const struct group *group)
{
    return group->shallow_bytes != 0 || group->retained_bytes == 0;
}

static bool has_grown(const struct group *group)
{
    return group->retained_bytes > 0 && (group->shallow_bytes || group->count);
}

static bool is_own_and_has_grown(const struct group *group)
{
    return group->own && group->retained_bytes > 0;
}

static bool holds_more(const struct group *group)
{
    return group->shallow_bytes > 0;
}

/* Adds the groups that pass the test, until `into` has `limit` (0: without limit). */
static void take(struct groups *into, const struct groups *from,
                 bool (*test)(const struct group *group), size_t limit)
{
    into->grouping = from->grouping;
    for (size_t i = 0; i < from->count && (limit == 0 || into->count < limit); i++) {
        if (test(&from->items[i]))
            groups_push(into, from->items[i]);
    }
}

/* Frees the rows. */
static void add_table(const struct survey *survey, const char *title, struct groups *rows)
{
    bool describe = rows->grouping == GROUP_BY_VARIABLE;
    page_add_table(survey->page,
                   groups_table(title, &survey->subject, rows, groups_scale(rows), describe));
    groups_free(rows);
}

static void add_table_of(const struct survey *survey, const char *title, const struct groups *from,
                         bool (*test)(const struct group *group), size_t limit)
{
    struct groups rows = {0};
    take(&rows, from, test, limit);
    add_table(survey, title, &rows);
}

/* The other end of the list: what shrank most comes first. */
static void add_shrunk_table(const struct survey *survey, const char *title,
                             const struct groups *from)
{
    size_t top = survey->options->top;
    size_t limit = top ? size_min(top, SHRUNK_ROWS) : from->count;
    struct groups rows = {.grouping = from->grouping};
    for (size_t i = from->count; i-- > 0 && rows.count < limit;) {
        const struct group *group = &from->items[i];
        if (group_weight(group, from->grouping) < 0 && (group->shallow_bytes || group->count))
            groups_push(&rows, *group);
    }
    add_table(survey, title, &rows);
}

static bool is_trifling(const struct group *group, enum grouping grouping, int64_t scale)
{
    return group_weight(group, grouping) < scale / TRIFLING_PARTS;
}

/* Whose paths are worth the room, best first. */
enum interest { OWN_TYPE, HELD_BY_PROGRAM, HELD_BY_RUNTIME, MACHINERY, TRIFLING };

static enum interest interest_of(const struct heap *heap, const struct group *group, int64_t scale)
{
    const struct variable *holder = heap_holder(heap, group->example);
    if (is_trifling(group, GROUP_BY_TYPE, scale))
        return TRIFLING;
    if (group->own)
        return OWN_TYPE;
    if (!holder)
        return MACHINERY;
    return holder->kind == VARIABLE_RUNTIME ? HELD_BY_RUNTIME : HELD_BY_PROGRAM;
}

static void add_path(struct table *table, struct heap *heap, const struct group *group)
{
    char *name = group_title(group->name);
    char *path = path_describe(heap, group->example);
    table_add_cell(table, name, group->own ? STYLE_BOLD : INK_PLAIN);
    table_add_cell(table, path, INK_PLAIN);
    free(name);
    free(path);
}

static void add_paths(const struct survey *survey, bool (*test)(const struct group *group))
{
    if (!snapshot_has_graph(survey->subject.after))
        return;
    struct heap *heap = heap_of(survey->subject.after);
    struct groups groups = {0};
    take(&groups, &survey->groups, test, 0);
    int64_t scale = groups_scale(&groups);
    struct table *table = table_create(survey->subject.fresh ? "What keeps a new one alive"
                                                             : "What keeps a large one alive");
    table_add_column(table, grouping_title(groups.grouping), COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "path", COLUMN_TEXT, RANK_ESSENTIAL);
    size_t most = survey->options->top ? size_min(survey->options->top, PATHS) : PATHS;
    for (enum interest interest = OWN_TYPE; interest < TRIFLING; interest++) {
        size_t limit = interest == OWN_TYPE ? size_min(most, OWN_PATHS) : most;
        for (size_t i = 0; i < groups.count && table->row_count < limit; i++) {
            const struct group *group = &groups.items[i];
            if (group->example != NODE_NONE && interest_of(heap, group, scale) == interest)
                add_path(table, heap, group);
        }
    }
    page_add_table(survey->page, table);
    groups_free(&groups);
}

/* The program's own come first, unless they are trifling. */
static struct groups leading_variables(const struct survey *survey)
{
    const struct groups *all = &survey->variables;
    int64_t scale = groups_scale(all);
    size_t limit = survey->options->top ? rows_of_lead_table(survey) : all->count;
    struct groups rows = {.grouping = all->grouping};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < all->count && rows.count < limit; i++) {
            bool leads = all->items[i].own && !is_trifling(&all->items[i], all->grouping, scale);
            if (leads == (pass == 0))
                groups_push(&rows, all->items[i]);
        }
    }
    return rows;
}

static double total(const struct run *run, enum quantity quantity)
{
    const struct figure *figure = figures_find(&run->totals, metric_plain(quantity));
    return figure ? figure->value : 0;
}

/* "Shop.SESSIONS holds 20.4 MiB: 5,100 Shop.Session{UInt8}." */
static void tell_of_variable(struct buf *out, const struct survey *survey,
                             const struct group *variable, const char *verb, double whole_bytes)
{
    int64_t bytes = llabs(variable->shallow_bytes);
    if ((double)bytes <= whole_bytes * HEADLINE_SHARE)
        return;
    char *contents = describe_contents(&survey->subject, variable);
    buf_separate(out, " ");
    add_printable_name(out, variable->name);
    buf_printf(out, " %s %s%s%s.", verb, show_heap_bytes(bytes, false).text, *contents ? ": " : "",
               contents);
    free(contents);
}

static void add_caveats(const struct survey *survey)
{
    const struct heap_options *options = survey->options;
    if (options->match && survey->groups.count + survey->variables.count == 0) {
        char *match = group_title(text_of(options->match));
        page_printf(survey->page, BLOCK_TEXT, "No %s or variable%s has \"%s\" in its name.",
                    grouping_title(survey->groups.grouping),
                    survey->subject.before ? " that changed" : "", match);
        free(match);
    }
    if (survey->groups.grouping != heap_options_grouping(options)) {
        page_printf(survey->page, BLOCK_TEXT,
                    "The stored report is grouped by %s; only the snapshot itself can be "
                    "grouped in another way.",
                    grouping_title(survey->groups.grouping));
    }
}

static void add_main_table(const struct survey *survey, const char *what,
                           bool (*test)(const struct group *group))
{
    struct groups rows = {0};
    take(&rows, &survey->groups, test, 0);
    size_t count = rows.count;
    if (survey->options->top)
        rows.count = size_min(count, survey->options->top);
    char *title = rows.count < count ? string_printf("%s: the top %zu of %s", what, rows.count,
                                                     format_count((double)count).text)
                                     : mem_string(what);
    add_table(survey, title, &rows);
    free(title);
    if (count) {
        page_printf(survey->page, BLOCK_NOTE,
                    "Shallow is the objects themselves. Retained adds what only they keep alive, "
                    "so rows overlap.");
    }
}

void present_heap(struct page *page, const struct run *run, const struct heap_options *options)
{
    struct survey survey;
    survey_init(&survey, page, NULL, run, options);
    struct groups variables = leading_variables(&survey);
    double bytes = total(run, Q_SNAPSHOT_SIZE);
    struct buf headline = {0};
    buf_printf(&headline, "The heap has %s in %s.", format_value(bytes, UNIT_BYTES).text,
               format_plural(total(run, Q_SNAPSHOT_NODES), "object").text);
    if (variables.count)
        tell_of_variable(&headline, &survey, &survey.variables.items[0], "holds", bytes);
    page_printf(page, BLOCK_HEADLINE, "%s", headline.ptr);
    buf_free(&headline);

    add_caveats(&survey);
    add_table_of(&survey, "Your own types", &survey.groups, is_own, rows_of_lead_table(&survey));
    add_table(&survey, "Variables that hold most", &variables);
    add_paths(&survey, is_substantial);
    add_main_table(&survey, "All objects", is_substantial);
    survey_free(&survey);
}

static void add_diff_headline(const struct survey *survey, const struct run *base,
                              const struct run *new)
{
    const struct groups *variables = &survey->variables;
    double before = total(base, Q_SNAPSHOT_SIZE);
    double after = total(new, Q_SNAPSHOT_SIZE);
    double change = after > before ? after - before : before - after;
    struct buf headline = {0};
    if (variables->count && after >= before && variables->items[0].shallow_bytes > 0)
        tell_of_variable(&headline, survey, &variables->items[0], "grew by", change);
    if (variables->count && after < before &&
        variables->items[variables->count - 1].shallow_bytes < 0)
        tell_of_variable(&headline, survey, &variables->items[variables->count - 1], "shrank by",
                         change);
    buf_separate(&headline, " ");
    if (change == 0) {
        buf_printf(&headline, "The heap stayed at %s.", format_value(after, UNIT_BYTES).text);
    } else {
        buf_printf(&headline, "The heap %s by %s, from %s to %s.",
                   after > before ? "grew" : "shrank", format_value(change, UNIT_BYTES).text,
                   format_value(before, UNIT_BYTES).text, format_value(after, UNIT_BYTES).text);
    }
    page_printf(survey->page, BLOCK_HEADLINE, "%s", headline.ptr);
    buf_free(&headline);
}

/* A type that is new since a baseline was stored may well be the leak, so it is named. */
static void add_unknown_groups(const struct survey *survey)
{
    struct groups unknown = heap_subject_unpaired(&survey->subject, survey->groups.grouping);
    struct groups matching = groups_select(&unknown, survey->options->match, false, 0);
    struct groups named = {0};
    take(&named, &matching, is_own, 1);
    take(&named, &matching, is_substantial, 1);
    if (named.count) {
        char *name = group_title(named.items[0].name);
        page_printf(survey->page, BLOCK_TEXT,
                    "%s cannot be compared, such as %s (%s retained), because a stored report "
                    "does not list them. Store it with --top 0.",
                    format_plural((double)matching.count, "group").text, name,
                    show_heap_bytes(named.items[0].retained_bytes, false).text);
        free(name);
    }
    groups_free(&named);
    groups_free(&matching);
    groups_free(&unknown);
}

void present_heap_diff(struct page *page, const struct run *base, const struct run *new,
                       const struct heap_options *options)
{
    struct survey survey;
    survey_init(&survey, page, base, new, options);
    size_t lead_rows = rows_of_lead_table(&survey);
    add_diff_headline(&survey, base, new);
    add_caveats(&survey);
    add_unknown_groups(&survey);
    add_table_of(&survey, "Variables that hold more", &survey.variables, holds_more, lead_rows);
    add_table_of(&survey, "Your own types that grew", &survey.groups, is_own_and_has_grown,
                 lead_rows);
    add_paths(&survey, has_grown);
    add_main_table(&survey, "Groups that grew", has_grown);
    add_shrunk_table(&survey, "Variables that hold less", &survey.variables);
    add_shrunk_table(&survey, "Groups that shrank", &survey.groups);
    survey_free(&survey);
}
