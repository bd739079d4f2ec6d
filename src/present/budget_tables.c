#include "present/budget_tables.h"

#include <stdlib.h>

#include "present/comparison/changes.h"
#include "present/values.h"

/* Of many runs, a rule lists this many that did not keep it, and the nearest of those that did. */
enum { CHECKS_LISTED = 10 };

static bool is_kept(const struct check *check)
{
    return !check->broken && !check_doubt(check);
}

static void add_values(struct table *table, const struct check *check)
{
    struct reading reading = check->reading;
    struct metric metric = check->rule->metric;
    bool is_change = check->rule->relative && reading.answer == ANSWER_VALUE;
    struct label measured = check_measured(check);
    if (is_change)
        measured = label_printf("%s%s", reading.partial && !check->is_unknowable ? "~" : "",
                                show_change(check->change).text);
    else if (reading.answer == ANSWER_VALUE)
        measured = show_value((struct value){true, reading.partial, reading.value}, metric);
    table_add_cell(table, measured.text, INK_PLAIN);
    struct label values =
        label_printf("%s → %s", format_value(check->base, metric_unit(metric)).text,
                     format_value(reading.value, metric_unit(metric)).text);
    table_add_cell(table, is_change ? values.text : NULL, INK_FAINT);
}

static void add_check(struct table *table, const struct check *check, const char *name)
{
    table_add_cell(table, name, INK_PLAIN);
    add_values(table, check);
    table_add_cell(table, check->verdict, INK_FAINT);
    if (check->broken)
        table_add_cell(table, "broken", INK_ALERT | STYLE_BOLD);
    else if (is_kept(check))
        table_add_cell(table, "kept", INK_GOOD);
    else
        table_add_cell(table, check_doubt(check), INK_ALERT);
}

static bool is_nearer_limit(const struct check *check, const struct check *other)
{
    if (check->reading.answer != other->reading.answer)
        return check->reading.answer > other->reading.answer;
    double value = check->rule->relative ? check->change : check->reading.value;
    double other_value = check->rule->relative ? other->change : other->reading.value;
    return check->rule->above ? value > other_value : value < other_value;
}

/* The first few that are broken, or else undecided, and one row for the rest of them. */
static void add_failures(struct table *table, const struct check *checks, size_t count, bool broken)
{
    size_t found = 0;
    const struct check *first_unlisted = NULL;
    for (const struct check *check = checks; check < checks + count; check++) {
        if (is_kept(check) || check->broken != broken)
            continue;
        if (++found <= CHECKS_LISTED)
            add_check(table, check, check->subject);
        else if (!first_unlisted)
            first_unlisted = check;
    }
    if (first_unlisted)
        add_check(table, first_unlisted,
                  label_printf("first of %zu more", found - CHECKS_LISTED).text);
}

static void add_rule(struct table *table, const struct check *checks, size_t count)
{
    if (count <= CHECKS_LISTED) {
        for (size_t i = 0; i < count; i++)
            add_check(table, &checks[i], checks[i].subject);
        return;
    }
    add_failures(table, checks, count, true);
    add_failures(table, checks, count, false);
    const struct check *nearest = NULL;
    size_t kept = 0;
    for (const struct check *check = checks; check < checks + count; check++) {
        kept += is_kept(check);
        if (is_kept(check) && (!nearest || is_nearer_limit(check, nearest)))
            nearest = check;
    }
    if (nearest)
        add_check(table, nearest, label_printf("nearest of %zu", kept).text);
}

static struct table *checks_table(const char *title, const char *first_header)
{
    struct table *table = table_create(title);
    table_add_column(table, first_header, COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "measured", COLUMN_NUMBER, RANK_ESSENTIAL);
    table_add_column(table, "base → new", COLUMN_TEXT, RANK_USEFUL);
    table_add_column(table, "verdict", COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "budget", COLUMN_NUMBER, RANK_ESSENTIAL);
    return table;
}

void present_budgets(struct page *page, const struct budgets *budgets)
{
    if (budgets->check_count == budgets->count) {
        struct table *table = checks_table("Budgets", "fails if");
        for (size_t i = 0; i < budgets->count; i++)
            add_check(table, &budgets->checks[i], budgets->rules[i].text);
        page_add_table(page, table);
        return;
    }
    for (size_t i = 0; i < budgets->count; i++) {
        size_t subject_count = budgets->check_count / budgets->count;
        char *title = string_printf("Budget: fails if %s", budgets->rules[i].text);
        struct table *table = checks_table(title, "");
        free(title);
        add_rule(table, budgets->checks + i * subject_count, subject_count);
        page_add_table(page, table);
    }
}
