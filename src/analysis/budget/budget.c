#include "analysis/budget/budget.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

enum { BROKEN_MESSAGES_MAX = 5 };

static void warn_of_bare_time(struct budgets *budgets, const struct rule *rule)
{
    struct label number = format_exact(rule->limit);
    strings_push(&budgets->messages,
                 string_printf("budget '%s' has no unit, so it is read as seconds; write %ss or "
                               "%sms to say which is meant",
                               rule->text, number.text, number.text));
}

bool budgets_add(struct budgets *budgets, const char *rule, bool relative_allowed,
                 struct error *err)
{
    struct rule parsed;
    if (!rule_parse(&parsed, rule, relative_allowed, err))
        return false;
    budgets->rules =
        mem_grow(budgets->rules, &budgets->capacity, budgets->count + 1, sizeof parsed);
    budgets->rules[budgets->count++] = parsed;
    if (parsed.is_bare_time)
        warn_of_bare_time(budgets, &parsed);
    return true;
}

static bool is_of_no_collections(struct analysis *analysis, struct metric metric)
{
    /* A heap has a size whether or not it is ever collected. */
    bool of_whole_heap =
        metric.generation == GEN_ALL && quantity_info(metric.quantity)->kind == QUANTITY_LEVEL;
    if (!quantity_in_records(metric.quantity) || of_whole_heap)
        return false;
    struct value count = analysis_value(analysis, metric_collections(metric.generation));
    return count.known && !count.partial && count.number == 0;
}

struct reading budget_read(const struct rule *rule, struct analysis *analysis)
{
    struct reading reading = {.cut_off = analysis->run->cut_off};
    if (rule->metric.generation != GEN_ALL && rule->naming != analysis->run->naming)
        return reading;
    /* A stretch that lies outside the run was not quiet: it was never seen. */
    if (analysis->run->is_stretch && analysis->rows.count == 0 &&
        analysis_value(analysis, metric_plain(Q_WALL)).number == 0)
        return reading;
    struct value value = analysis_value(analysis, rule->metric);
    if (value.known) {
        reading.answer = ANSWER_VALUE;
        reading.value = value.number;
        reading.partial = value.partial;
    } else if (is_of_no_collections(analysis, rule->metric)) {
        reading.answer = rule->metric.statistic == STAT_TOTAL ? ANSWER_VALUE : ANSWER_VACUOUS;
    }
    return reading;
}

void budgets_begin(struct budgets *budgets, size_t subject_count)
{
    budgets->check_count = budgets->count * subject_count;
    budgets->checks = mem_zeroed(budgets->check_count, sizeof *budgets->checks);
    for (size_t i = 0; i < budgets->check_count; i++) {
        budgets->checks[i].rule = &budgets->rules[i / subject_count];
        budgets->checks[i].index = i % subject_count;
    }
}

struct label check_measured(const struct check *check)
{
    const struct rule *rule = check->rule;
    if (check->reading.answer != ANSWER_VALUE)
        return label_printf("%s", check->reading.answer ? "no collections" : "no data");
    enum unit unit = metric_unit(rule->metric);
    struct label value = format_value(check->reading.value, unit);
    if (!rule->relative)
        return value;
    struct label base = format_value(check->base, unit);
    if (isinf(check->change))
        return label_printf("%s to %s", base.text, value.text);
    return label_printf("%s%s (%s to %s)", check->change > 0 ? "+" : "",
                        format_value(check->change, UNIT_RATIO).text, base.text, value.text);
}

/* Some of a rule's checks. */
struct subset {
    size_t count;
    const struct check *first;
};

static void include(struct subset *subset, const struct check *check, bool belongs)
{
    if (belongs && subset->count++ == 0)
        subset->first = check;
}

static void say(struct budgets *budgets, struct subset subset, const char *what)
{
    struct label others = {""};
    if (subset.count > 1)
        others = label_printf(" and %zu more", subset.count - 1);
    strings_push(&budgets->messages, string_printf("%s%s: budget '%s' %s", subset.first->subject,
                                                   others.text, subset.first->rule->text, what));
}

static void say_broken(struct budgets *budgets, const struct check *check)
{
    char *what = string_printf("is broken: %s%s%s", check_measured(check).text,
                               check->verdict ? ", " : "", check->verdict ? check->verdict : "");
    say(budgets, (struct subset){1, check}, what);
    free(what);
}

static void say_missing(struct budgets *budgets, struct subset missing, bool everywhere)
{
    const struct rule *rule = missing.first->rule;
    char *what = string_printf(
        "%s: there is no %s%s%s", everywhere ? "cannot be checked" : "was not checked here",
        metric_name(rule->metric, rule->naming).text, rule->relative ? " on both sides" : "",
        everywhere ? "; --list-metrics shows what there is" : "");
    say(budgets, missing, what);
    free(what);
}

static void conclude_rule(struct budgets *budgets, struct check *checks, size_t count)
{
    struct subset missing = {0};
    struct subset cut_off = {0};
    struct subset partial = {0};
    struct subset unlisted = {0};
    size_t broken_count = 0;
    for (struct check *check = checks; check < checks + count; check++) {
        struct reading reading = check->reading;
        check->broken =
            reading.answer == ANSWER_VALUE &&
            rule_is_broken(check->rule, check->rule->relative ? check->change : reading.value);
        if (check->broken && ++broken_count <= BROKEN_MESSAGES_MAX)
            say_broken(budgets, check);
        include(&unlisted, check, check->broken && broken_count > BROKEN_MESSAGES_MAX);
        include(&missing, check, reading.answer == ANSWER_NONE);
        include(&cut_off, check,
                reading.answer != ANSWER_NONE && reading.cut_off && !check->broken);
        include(&partial, check, reading.answer != ANSWER_NONE && reading.partial);
    }
    bool undecided = missing.count + cut_off.count == count;
    budgets->undecided |= undecided;
    if (unlisted.count)
        say(budgets, unlisted, "is broken too");
    if (missing.count)
        say_missing(budgets, missing, missing.count == count);
    if (cut_off.count)
        say(budgets, cut_off,
            undecided ? "cannot pass: it holds so far, but the input is cut off"
                      : "holds only so far: the input is cut off");
    if (partial.count)
        say(budgets, partial, "rests on a partial figure: a sample, or only a lower bound");
}

void budgets_conclude(struct budgets *budgets)
{
    for (size_t i = 0; i < budgets->count; i++) {
        size_t subject_count = budgets->check_count / budgets->count;
        conclude_rule(budgets, budgets->checks + i * subject_count, subject_count);
    }
}

static char *name_run(const struct run *run, bool among_others)
{
    return among_others ? string_printf("run %zu (%s)", run->number + 1, run->source)
                        : mem_string(run->source);
}

void budgets_check_runs(struct budgets *budgets, const struct run_list *runs)
{
    budgets_begin(budgets, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        struct analysis analysis;
        analysis_init(&analysis, runs->items[i]);
        for (size_t rule = 0; rule < budgets->count; rule++) {
            struct check *check = &budgets->checks[rule * runs->count + i];
            check->subject = name_run(runs->items[i], runs->count > 1);
            check->reading = budget_read(check->rule, &analysis);
        }
        analysis_free(&analysis);
    }
    budgets_conclude(budgets);
}

int budgets_status(const struct budgets *budgets)
{
    if (budgets->undecided || (budgets->count && budgets->check_count == 0))
        return 2;
    for (size_t i = 0; i < budgets->check_count; i++) {
        if (budgets->checks[i].broken)
            return 1;
    }
    return 0;
}

void budgets_free(struct budgets *budgets)
{
    for (size_t i = 0; i < budgets->count; i++)
        free(budgets->rules[i].text);
    for (size_t i = 0; i < budgets->check_count; i++)
        free(budgets->checks[i].subject);
    free(budgets->rules);
    free(budgets->checks);
    strings_free(&budgets->messages);
    *budgets = (struct budgets){0};
}
