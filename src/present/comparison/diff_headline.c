#include "present/comparison/diff_headline.h"

#include <math.h>

#include "base/mem.h"
#include "present/comparison/changes.h"

static const char nothing_shared[] = "The sides share no figure of time or memory";

/* One part of the headline, such as "GC time down 92%". It is left out if name is NULL. */
struct clause {
    const char *name;
    double change;
    bool partial;
    bool inconclusive;
};

static void say_clauses(struct buf *out, const struct clause clauses[ASPECT_COUNT])
{
    static const char *const separators[ASPECT_COUNT] = {
        [ASPECT_MEMORY] = ", ", [ASPECT_WALL] = "; ", [ASPECT_CPU] = ", ", [ASPECT_LONGEST] = ", "};
    bool first = true;
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct clause *clause = &clauses[aspect];
        bool is_news = fabs(clause->change) >= CHANGE_THAT_MATTERS && !clause->inconclusive;
        if (!clause->name || (aspect == ASPECT_LONGEST && !first && !is_news))
            continue;
        const char *aside = clause->inconclusive ? " (inconclusive)" : "";
        struct label name =
            label_printf("%s%s", first && clause->partial ? "logged " : "", clause->name);
        buf_printf(out, "%s%s %s%s", first ? "" : separators[aspect],
                   first ? capitalised(name.text).text : name.text, say_change(clause->change).text,
                   aside);
        first = false;
    }
    buf_printf(out, "%s.", first ? nothing_shared : "");
}

/* Whether the figure barely changed. Two lower bounds that agree also count as unchanged. */
static bool is_unchanged(const struct difference *difference)
{
    bool are_alike =
        difference->knowledge == CHANGE_KNOWN || difference->knowledge == CHANGE_UNKNOWN;
    return are_alike &&
           fabs(relative_change(difference->base, difference->new)) < CHANGE_THAT_MATTERS;
}

static void say_failure(struct buf *out, const struct comparison *comparison)
{
    const struct repeats *sides[] = {comparison->base, comparison->new};
    buf_puts(out, "No verdict: the command failed");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i]->failed_count == 0)
            continue;
        buf_puts(out, i && sides[0]->failed_count ? ", and" : "");
        if (sides[i]->runs.count > 1)
            buf_printf(out, " in %zu of %zu runs", sides[i]->failed_count, sides[i]->runs.count);
        buf_printf(out, " on the %s side, with %s", i ? "new" : "base",
                   format_status(sides[i]->failed_status).text);
    }
    buf_puts(out,
             ". A run that fails is not a fast run; --ignore-failure compares them all the same.");
}

void say_comparison(struct buf *out, const struct comparison *comparison)
{
    if (comparison_has_failure(comparison)) {
        say_failure(out, comparison);
        return;
    }
    bool differs = false;
    for (size_t i = 0; i < comparison->difference_count; i++)
        differs |= !is_unchanged(&comparison->differences[i]);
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

enum direction { DOWN, UP, UNCHANGED, INCONCLUSIVE, UNKNOWN, DIRECTION_COUNT };

static enum direction direction_of(const struct difference *difference)
{
    if (isnan(difference->change))
        return UNKNOWN;
    if (fabs(difference->change) < CHANGE_THAT_MATTERS)
        return UNCHANGED;
    if (difference->verdict == VERDICT_INCONCLUSIVE)
        return INCONCLUSIVE;
    return difference->change < 0 ? DOWN : UP;
}

/*
 * Appends a count such as "GC time down in 2 of 3, up in 1". The changes are not averaged, because
 * a large change in a tiny figure would outweigh the ones that matter.
 */
static void say_tally(struct buf *out, const struct diff *diff, size_t side,
                      struct key_figure figure)
{
    static const char *const words[DIRECTION_COUNT] = {[DOWN] = "down",
                                                       [UP] = "up",
                                                       [UNCHANGED] = "unchanged",
                                                       [INCONCLUSIVE] = "inconclusive",
                                                       [UNKNOWN] = "not comparable"};
    size_t counts[DIRECTION_COUNT] = {0};
    size_t total = 0;
    bool partial = false;
    for (size_t i = 0; i < diff->count; i++) {
        const struct difference *difference = key_difference(&diff->comparisons[i], figure);
        if (diff->comparisons[i].side != side || !difference)
            continue;
        counts[direction_of(difference)]++;
        total++;
        partial |= difference_is_partial(difference);
    }
    bool first = true;
    for (enum direction direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (counts[direction] == 0)
            continue;
        if (first) {
            struct label name =
                label_printf("%s%s", partial && !out->len ? "logged " : "", figure.name);
            buf_separate(out, "; ");
            buf_printf(out, "%s %s in %zu of %zu",
                       out->len ? name.text : capitalised(name.text).text, words[direction],
                       counts[direction], total);
        } else {
            buf_printf(out, ", %s in %zu", words[direction], counts[direction]);
        }
        first = false;
    }
}

void say_side(struct buf *out, const struct diff *diff, size_t side)
{
    for (size_t i = 0; diff->subjects.count == 1 && i < diff->count; i++) {
        if (diff->comparisons[i].side == side) {
            say_comparison(out, &diff->comparisons[i]);
            return;
        }
    }
    size_t failed = 0;
    for (size_t i = 0; i < diff->count; i++)
        failed +=
            diff->comparisons[i].side == side && comparison_has_failure(&diff->comparisons[i]);
    if (failed)
        buf_printf(out, "The command failed in %s. ",
                   format_plural((double)failed, "comparison").text);
    struct buf tallies = {0};
    for (enum aspect aspect = 0; aspect < ASPECT_LONGEST; aspect++)
        say_tally(&tallies, diff, side, key_figure(aspect, diff->comparisons, diff->count));
    buf_printf(out, "%s.", tallies.len ? tallies.ptr : nothing_shared);
    buf_free(&tallies);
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
    return difference && difference->verdict == VERDICT_INCONCLUSIVE && !difference->may_be_drift;
}

static bool shows_change_of_time(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->difference_count; i++) {
        const struct difference *each = &comparison->differences[i];
        if (metric_unit(each->metric) == UNIT_SECONDS && fabs(each->change) >= CHANGE_THAT_MATTERS)
            return true;
    }
    return false;
}

static void present_drift(struct page *page, const struct comparison *comparisons, size_t count)
{
    bool are_apart = false;
    bool may_be_apart = false;
    for (const struct comparison *each = comparisons; each < comparisons + count; each++) {
        are_apart |= each->turns == TURNS_NOT_TAKEN && shows_change_of_time(each);
        may_be_apart |= each->turns == TURNS_UNKNOWN && shows_change_of_time(each);
    }
    if (are_apart || may_be_apart)
        page_printf(page, BLOCK_NOTE,
                    "%s in turns, and a machine's speed can drift by half. For times, use gcplot "
                    "diff --commands; counts and bytes do not drift.",
                    are_apart ? "The sides were not run" : "Nothing shows that the sides were run");
}

void present_confidence(struct page *page, const struct comparison *comparisons, size_t count)
{
    size_t base_lacks = 0;
    size_t new_lacks = 0;
    size_t untested = 0;
    for (size_t i = 0; i < count; i++) {
        if (comparison_has_failure(&comparisons[i]))
            continue;
        base_lacks = size_max(base_lacks, runs_lacking(comparisons[i].base));
        new_lacks = size_max(new_lacks, runs_lacking(comparisons[i].new));
        untested += runs_lacking(comparisons[i].base) || runs_lacking(comparisons[i].new);
    }
    if (count == 1 && is_inconclusive(comparisons, key_figure(ASPECT_COST, comparisons, 1)))
        page_printf(page, BLOCK_NOTE,
                    "The runs vary more than the sides differ: more runs, or a quieter machine, "
                    "may settle it.");
    present_drift(page, comparisons, count);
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
