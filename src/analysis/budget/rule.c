#include "analysis/budget/rule.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"

/* An older one is suggested only to someone who typed its name. */
enum { USUAL_GENERATIONS = 3 };

static bool is_not_operator(char c)
{
    return c != '<' && c != '>';
}

struct suggestion {
    struct label name;
    size_t distance;
};

static void consider(struct suggestion *best, const char *typed, struct metric metric,
                     enum naming naming)
{
    struct label name = metric_name(metric, naming);
    size_t distance = edit_distance(typed, name.text);
    /* A name that only lacks its statistic is as near as a name can be. */
    struct text rest = text_of(name.text);
    if (eat(&rest, typed) && text_equals(rest, ".max"))
        distance = 0;
    if (distance < best->distance)
        *best = (struct suggestion){name, distance};
}

bool metric_read(struct text name, struct metric *found, enum naming *naming, struct error *err)
{
    *naming = NAMING_EVERY_KIND;
    if (metric_parse(name, found, naming))
        return true;
    struct label typed = label_printf("%.*s", TEXT_ARG(name));
    for (char *c = typed.text; *c; c++)
        *c = to_lower(*c);
    struct suggestion best = {.distance = name.len / 2 + 1};
    struct metric metric = METRIC_BEFORE_FIRST;
    while (metric_next(&metric, GENERATIONS_MAX)) {
        if (metric.generation < USUAL_GENERATIONS ||
            strstr(typed.text, generation_name(metric.generation, NAMING_NUMBERED).text))
            consider(&best, typed.text, metric, NAMING_NUMBERED);
        if (metric.generation <= GEN_FULL)
            consider(&best, typed.text, metric, NAMING_YOUNG_FULL);
    }
    if (best.name.text[0])
        return fail(err, "there is no metric %s; did you mean %s?", excerpt(name).text,
                    best.name.text);
    return fail(err, "there is no metric %s; --list-metrics shows the names", excerpt(name).text);
}

static bool parse_limit(struct rule *rule, struct text value, bool relative_allowed,
                        struct error *err)
{
    bool is_signed = text_first(value) == '+' || text_first(value) == '-';
    bool is_percentage = text_ends(value, "%");
    rule->relative = is_signed && is_percentage;
    if (rule->relative && !relative_allowed)
        return fail(err, "a signed percentage is a change from a base; use it with "
                         "gcplot diff BASE NEW");
    enum unit unit = rule->relative ? UNIT_RATIO : metric_unit(rule->metric);
    /* "gc_share > 15" could never be broken. */
    if (is_signed == rule->relative && parse_value(value, unit, &rule->limit) &&
        (unit != UNIT_RATIO || is_percentage || rule->limit <= 1)) {
        rule->is_bare_time = is_bare_time(value, unit, rule->limit);
        return true;
    }
    return fail(err, "expected %s%s, found %s", unit_example(metric_unit(rule->metric)),
                relative_allowed ? " or a change such as +10%" : "", excerpt(value).text);
}

static bool parse_parts(struct rule *rule, bool relative_allowed, struct error *err)
{
    struct text cursor = text_of(rule->text);
    struct text name = text_trim(eat_while(&cursor, is_not_operator));
    rule->above = eat_char(&cursor, '>');
    if (name.len == 0 || (!rule->above && !eat_char(&cursor, '<')))
        return fail(err, "expected a metric, one of > >= < <=, and a value, in quotes: "
                         "'pause.max > 10ms'");
    rule->or_equal = eat_char(&cursor, '=');
    return metric_read(name, &rule->metric, &rule->naming, err) &&
           parse_limit(rule, text_trim(cursor), relative_allowed, err);
}

bool rule_parse(struct rule *rule, const char *option, const char *text, bool relative_allowed,
                struct error *err)
{
    *rule = (struct rule){.text = utf8_printable(text_trim(text_of(text)))};
    struct error why = {""};
    if (parse_parts(rule, relative_allowed, &why))
        return true;
    fail(err, "%s '%s': %s", option, rule->text, why.message);
    free(rule->text);
    rule->text = NULL;
    return false;
}

bool rule_metric_in(const struct rule *rule, enum naming naming, struct metric *metric)
{
    *metric = rule->metric;
    enum naming found = naming;
    return rule->metric.generation == GEN_ALL ||
           (metric_parse(text_of(metric_name(rule->metric, rule->naming).text), metric, &found) &&
            found == naming);
}

bool rule_is_broken(const struct rule *rule, double measured)
{
    /* Binary fractions must not decide: 110 / 100 - 1 is a hair more than 0.1. */
    double slack = 1e-14 * (fabs(rule->limit) + rule->relative);
    if (fabs(measured - rule->limit) <= slack)
        return rule->or_equal;
    return rule->above ? measured > rule->limit : measured < rule->limit;
}
