#include "present/diff_headline.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "present/changes.h"

/* "GC time down 92%", if the figure has a name. */
struct clause {
    const char *name;
    double change;
    bool partial;
    bool inconclusive;
    struct label range; /* " (-77.0% to ×13.6)", of the changes whose median this is */
};

static void say_clauses(struct buf *out, const struct clause clauses[ASPECT_COUNT])
{
    static const char *const separators[ASPECT_COUNT] = {
        [ASPECT_MEMORY] = ", ", [ASPECT_WALL] = "; ", [ASPECT_LONGEST] = ", "};
    bool first = true;
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct clause *clause = &clauses[aspect];
        bool is_news = fabs(clause->change) >= CHANGE_THAT_MATTERS && !clause->inconclusive;
        if (!clause->name || (aspect == ASPECT_LONGEST && !first && !is_news))
            continue;
        const char *aside = clause->inconclusive ? " (inconclusive)" : clause->range.text;
        struct label name =
            label_printf("%s%s", first && clause->partial ? "logged " : "", clause->name);
        buf_printf(out, "%s%s %s%s", first ? "" : separators[aspect],
                   first ? capitalised(name.text).text : name.text, say_change(clause->change).text,
                   aside);
        first = false;
    }
    buf_puts(out, first ? "The sides share no figure of time or memory." : ".");
}

void say_comparison(struct buf *out, const struct comparison *comparison)
{
    bool differs = false;
    for (size_t i = 0; i < comparison->difference_count; i++)
        differs |= fabs(comparison->differences[i].change) >= CHANGE_THAT_MATTERS;
    if (!differs) {
        buf_puts(out, "No difference: every figure is within 2% of the base.");
        return;
    }
    struct clause clauses[ASPECT_COUNT] = {0};
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        struct key_figure figure = key_figure(aspect, comparison, 1);
        const struct difference *difference = key_difference(comparison, figure);
        if (difference)
            clauses[aspect] =
                (struct clause){figure.name, difference->change, difference_is_partial(difference),
                                .inconclusive = difference->verdict == VERDICT_INCONCLUSIVE};
    }
    say_clauses(out, clauses);
}

static int compare_changes(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static struct clause median_clause(const struct diff *diff, size_t side, struct key_figure figure)
{
    struct clause clause = {0};
    double *changes = mem_zeroed(diff->count, sizeof *changes);
    size_t count = 0;
    size_t inconclusive = 0;
    for (size_t i = 0; i < diff->count; i++) {
        const struct difference *difference = key_difference(&diff->comparisons[i], figure);
        if (diff->comparisons[i].side != side || !difference)
            continue;
        changes[count++] = difference->change;
        clause.partial |= difference_is_partial(difference);
        inconclusive += difference->verdict == VERDICT_INCONCLUSIVE;
    }
    if (count) {
        qsort(changes, count, sizeof *changes, compare_changes);
        clause.name = figure.name;
        if (changes[count - 1] - changes[0] >= CHANGE_THAT_MATTERS)
            clause.range = label_printf(" (%s to %s)", show_change(changes[0]).text,
                                        show_change(changes[count - 1]).text);
        clause.change = spread_median(&(struct spread){.values = changes, .count = count});
        clause.inconclusive =
            2 * inconclusive > count && fabs(clause.change) >= CHANGE_THAT_MATTERS;
    }
    free(changes);
    return clause;
}

void say_side(struct buf *out, const struct diff *diff, size_t side)
{
    struct clause clauses[ASPECT_COUNT] = {0};
    for (enum aspect aspect = 0; aspect < ASPECT_LONGEST; aspect++)
        clauses[aspect] =
            median_clause(diff, side, key_figure(aspect, diff->comparisons, diff->count));
    say_clauses(out, clauses);
}

static size_t runs_lacking(const struct repeats *repeats)
{
    return REPEATS_TO_TEST - size_min(repeats->runs.count, REPEATS_TO_TEST);
}

static struct label say_runs_lacking(size_t base, size_t new)
{
    if (base == new)
        return label_printf("%s of each side", format_plural((double)base, "more run").text);
    if (base == 0 || new == 0)
        return label_printf("%s of the %s", format_plural((double)(base + new), "more run").text,
                            base ? "base" : "new side");
    return label_printf("%s of the base and %zu of the new side",
                        format_plural((double)base, "more run").text, new);
}

static bool is_inconclusive(const struct comparison *comparison, struct key_figure figure)
{
    const struct difference *difference = key_difference(comparison, figure);
    return difference && difference->verdict == VERDICT_INCONCLUSIVE;
}

void present_confidence(struct page *page, const struct comparison *comparisons, size_t count)
{
    size_t base_lacks = 0;
    size_t new_lacks = 0;
    size_t untested = 0;
    for (size_t i = 0; i < count; i++) {
        base_lacks = size_max(base_lacks, runs_lacking(comparisons[i].base));
        new_lacks = size_max(new_lacks, runs_lacking(comparisons[i].new));
        untested += runs_lacking(comparisons[i].base) || runs_lacking(comparisons[i].new);
    }
    if (count == 1 && is_inconclusive(comparisons, key_figure(ASPECT_COST, comparisons, 1)))
        page_printf(page, BLOCK_NOTE,
                    "The runs vary more than the sides differ: more runs, or a quieter machine, "
                    "may settle it.");
    if (untested == 0)
        return;
    struct label which = label_printf("Untested");
    if (untested < count)
        which = label_printf("%zu of %zu are untested", untested, count);
    page_printf(page, BLOCK_NOTE,
                "%s: it takes %d runs a side to tell a change from noise, so %s%s would settle it.",
                which.text, REPEATS_TO_TEST, count > 1 && untested < count ? "up to " : "",
                say_runs_lacking(base_lacks, new_lacks).text);
}
