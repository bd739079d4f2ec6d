#include "present/budgets.h"

#include "present/values.h"

/* Of many runs, a rule lists this many that did not keep it, and the nearest of those that did. */
enum { CHECKS_LISTED = 10 };

static bool is_kept(const struct check *check)
{
    return !check->broken && check->reading.answer != ANSWER_NONE && !check->reading.cut_off;
}

static struct label show_measured(const struct check *check)
{
    struct reading reading = check->reading;
    if (reading.answer != ANSWER_VALUE)
        return check_measured(check);
    if (check->rule->relative)
        return label_printf("%s%s", reading.partial ? "~" : "", check_measured(check).text);
    return show_value((struct value){true, reading.partial, reading.value}, check->rule->metric);
}

static void add_check(struct table *table, const struct check *check, const char *subject)
{
    table_add_cell(table, check->rule->text, INK_PLAIN);
    table_add_cell(table, subject, INK_PLAIN);
    table_add_cell(table, show_measured(check).text, INK_PLAIN);
    table_add_cell(table, check->verdict, INK_FAINT);
    if (check->broken)
        table_add_cell(table, "broken", INK_ALERT | STYLE_BOLD);
    else if (is_kept(check))
        table_add_cell(table, "kept", INK_GOOD);
    else
        table_add_cell(table, check->reading.answer ? "cut off" : "unchecked", INK_ALERT);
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
            add_check(table, &checks[i], count > 1 ? checks[i].subject : NULL);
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

void present_budgets(struct page *page, const struct budgets *budgets)
{
    if (budgets->count == 0)
        return;
    struct table *table = table_create("Budgets");
    table_add_column(table, "fails if", COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "in", COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "measured", COLUMN_NUMBER, RANK_ESSENTIAL);
    table_add_column(table, "verdict", COLUMN_TEXT, RANK_ESSENTIAL);
    table_add_column(table, "budget", COLUMN_NUMBER, RANK_ESSENTIAL);
    size_t subject_count = budgets->check_count / budgets->count;
    for (size_t i = 0; i < budgets->count; i++)
        add_rule(table, budgets->checks + i * subject_count, subject_count);
    page_add_table(page, table);
}
