#include "analysis/filter.h"

#include <stdlib.h>

#include "base/mem.h"

static bool is_comparison(char c)
{
    return c == '<' || c == '>' || c == '=' || c == '!';
}

static bool is_separator(char c)
{
    return is_blank(c) || c == ',' || c == '&';
}

static bool is_in_word(char c)
{
    return !is_separator(c) && !is_comparison(c);
}

/* The unit may stand apart from its number. */
static bool eat_limit(struct text *cursor, enum unit unit, double *limit)
{
    eat_blanks(cursor);
    struct text number = eat_while(cursor, is_in_word);
    struct text rest = *cursor;
    eat_blanks(&rest);
    bool has_next_word = eat_while(&rest, is_in_word).len > 0;
    if (has_next_word && parse_value(text_between(number.ptr, rest.ptr), unit, limit)) {
        *cursor = rest;
        return true;
    }
    /* "3 MiB" is not 3 seconds and a cause. */
    for (enum unit other = UNIT_COUNT; has_next_word && other <= UNIT_OBJECTS_PER_SECOND; other++) {
        if (parse_value(text_between(number.ptr, rest.ptr), other, limit))
            return false;
    }
    return parse_value(number, unit, limit);
}

static bool is_operator(struct text signs)
{
    static const char *const operators[] = {"<", "<=", "=", "==", "!=", ">=", ">"};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (text_equals(signs, operators[i]))
            return true;
    }
    return false;
}

static bool add_condition(struct filter *filter, struct text name, struct text *cursor,
                          const struct run *run, struct error *err)
{
    struct text signs = eat_while(cursor, is_comparison);
    if (!is_operator(signs))
        return fail(err, "%s is no comparison; use < <= = != >= or >", excerpt(signs).text);
    bool negated = text_equals(signs, "!=");
    struct condition condition = {
        .passes_below = negated || text_contains(signs, "<"),
        .passes_equal = !negated && text_contains(signs, "="),
        .passes_above = negated || text_contains(signs, ">"),
    };
    if (!quantity_find(name, &condition.quantity) || !quantity_in_records(condition.quantity) ||
        !records_have(&run->records, condition.quantity))
        return fail(err, "%s is no quantity here; to choose a time, zoom", excerpt(name).text);
    enum unit unit = quantity_info(condition.quantity)->unit;
    const char *limit_start = cursor->ptr;
    if (!eat_limit(cursor, unit, &condition.limit))
        return fail(err, "%.*s needs %s", TEXT_ARG(name), unit_example(unit));
    filter->has_bare_time |=
        is_bare_time(text_between(limit_start, cursor->ptr), unit, condition.limit);
    if (filter->condition_count == FILTER_CONDITIONS_MAX)
        return fail(err, "more than %d conditions", FILTER_CONDITIONS_MAX);
    filter->conditions[filter->condition_count++] = condition;
    return true;
}

static bool add_word(struct filter *filter, struct text word, const struct run *run,
                     struct error *err)
{
    int generation = 0;
    enum naming naming = run->naming;
    if (generation_parse(word, &generation, &naming) && naming == run->naming) {
        filter->generations |= UINT64_C(1) << generation;
        return true;
    }
    const struct intern *names = &run->records.tag_names;
    char *wanted = text_copy(word);
    bool found = false;
    if (!filter->tags)
        filter->tags = mem_zeroed(names->count, sizeof *filter->tags);
    for (uint32_t number = 0; number < names->count; number++) {
        if (text_contains_nocase(intern_text(names, number), wanted))
            found = filter->tags[number] = true;
    }
    free(wanted);
    return found ||
           fail(err, "%s is no generation or cause here; try pause > 10ms", excerpt(word).text);
}

bool filter_parse(struct filter *filter, const char *text, const struct run *run, struct error *err)
{
    *filter = (struct filter){0};
    struct text rest = text_of(text);
    for (eat_while(&rest, is_separator); rest.len && !failed(err); eat_while(&rest, is_separator)) {
        struct text word = eat_while(&rest, is_in_word);
        eat_blanks(&rest);
        if (is_comparison(text_first(rest)))
            add_condition(filter, word, &rest, run, err);
        else if (!text_equals(word, "and"))
            add_word(filter, word, run, err);
    }
    return !failed(err);
}

static bool has_named_tag(const struct filter *filter, const struct records *records, size_t row)
{
    for (size_t tag = 0; tag < TAG_COUNT; tag++) {
        uint64_t number = 0;
        if (column_get(&records->tags[tag], row, &number) && filter->tags[number])
            return true;
    }
    return false;
}

void filter_block(const struct filter *filter, const struct records *records, struct rows rows,
                  bool *passes)
{
    for (size_t i = 0; i < rows.count; i++) {
        int generation = records->generations[rows.first + i];
        passes[i] = (!filter->generations ||
                     (generation < GENERATIONS_MAX && filter->generations >> generation & 1)) &&
                    (!filter->tags || has_named_tag(filter, records, rows.first + i));
    }
    for (size_t c = 0; c < filter->condition_count; c++) {
        const struct condition *condition = &filter->conditions[c];
        double values[RECORDS_BLOCK];
        records_read(records, condition->quantity, rows, values);
        for (size_t i = 0; i < rows.count; i++) {
            double value = quantity_from_raw(condition->quantity, values[i]);
            passes[i] &= (condition->passes_below && value < condition->limit) ||
                         (condition->passes_equal && value == condition->limit) ||
                         (condition->passes_above && value > condition->limit);
        }
    }
}

void filter_free(struct filter *filter)
{
    free(filter->tags);
    *filter = (struct filter){0};
}
