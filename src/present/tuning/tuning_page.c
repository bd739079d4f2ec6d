#include "present/tuning/tuning_page.h"

#include <math.h>

#include "base/mem.h"
#include "present/comparison/changes.h"
#include "present/tuning/candidates.h"
#include "present/values.h"

static void present_title(struct page *page, const struct tuning *tuning)
{
    const struct run *run = tuning->candidates[0]->runs.items[0];
    page_printf(page, BLOCK_TITLE, "%s · %s · %s in %s", run->execution.command,
                run->runtime->title, format_plural((double)tuning->run_count, "run").text,
                format_value(tuning->elapsed_s, UNIT_SECONDS).text);
}

/* "1.91 s → 1.26 s (p < 0.001, 8 fresh runs a side)". */
static void say_evidence(struct buf *out, const struct difference *goal)
{
    buf_printf(out, "%s → %s (", show_median(goal->base_spread).text,
               show_median(goal->new_spread).text);
    if (goal->p < 0.001)
        buf_puts(out, "p < 0.001, ");
    else if (!isnan(goal->p))
        buf_printf(out, "p = %.3f, ", goal->p);
    buf_printf(out, "%s a side)", format_plural((double)goal->new_spread->count, "fresh run").text);
}

static void say_price(struct buf *out, const struct tuning *tuning, struct metric metric)
{
    const struct difference *price = comparison_find(tuning_confirmation(tuning), metric);
    if (!price || metric_same(metric, tuning->goal))
        return;
    struct label name = capitalised(metric_in_words(tuning, metric).text);
    if (price->verdict == VERDICT_LOWER || price->verdict == VERDICT_HIGHER)
        buf_printf(out, " %s is %s, at %s.", name.text, say_change(price->change).text,
                   show_median(price->new_spread).text);
    else if (price->verdict == VERDICT_SAME)
        buf_printf(out, " %s is the same.", name.text);
    else
        buf_printf(out, " %s may have changed: %s.", name.text, show_change(price->change).text);
}

static const struct difference *confirmed_goal(const struct tuning *tuning)
{
    const struct comparison *fresh = tuning_confirmation(tuning);
    return fresh ? comparison_find(fresh, tuning->goal) : NULL;
}

static void say_winner(struct buf *out, const struct tuning *tuning)
{
    const struct difference *goal = confirmed_goal(tuning);
    buf_printf(out, "With %s, %s is %s: ", tuning->favourite->setting,
               metric_in_words(tuning, tuning->goal).text, say_change(goal->change).text);
    say_evidence(out, goal);
    buf_putc(out, '.');
    say_price(out, tuning, metric_plain(Q_WALL));
    say_price(out, tuning, metric_max(Q_RSS));
}

static void say_unconfirmed(struct buf *out, const struct tuning *tuning)
{
    const struct candidate *favourite = tuning->favourite;
    const struct difference *goal = confirmed_goal(tuning);
    buf_printf(out, " %s looked best, but ", favourite->setting);
    if (favourite->rejection) {
        buf_printf(out, "%s.", favourite->why_rejected);
    } else if (goal) {
        buf_puts(out, "no gain was proved: ");
        say_evidence(out, goal);
        buf_putc(out, '.');
    } else {
        buf_puts(out, "was not tested on fresh runs.");
    }
}

static void say_unexplained(struct buf *out, const struct tuning *tuning)
{
    buf_printf(out, "Keep the defaults. %s measured lower: ", tuning->favourite->setting);
    say_evidence(out, confirmed_goal(tuning));
    buf_printf(out,
               ". But collecting takes %s of the time, so that is likelier an accident of where "
               "data lies in memory.",
               show_share(tuning->gc_share).text);
}

static bool had_some_no_effect(const struct tuning *tuning)
{
    for (size_t i = 1; i < tuning->count; i++) {
        if (tuning->candidates[i]->rejection == REJECTION_NO_EFFECT)
            return true;
    }
    return false;
}

static void say_conclusion(struct buf *out, const struct tuning *tuning)
{
    struct label goal = metric_in_words(tuning, tuning->goal);
    const char *advice = had_some_no_effect(tuning) ? "No winner, but some settings had no effect."
                                                    : "Keep the defaults.";
    switch (tuning->conclusion) {
    case CONCLUSION_WINNER:
        say_winner(out, tuning);
        return;
    case CONCLUSION_NOTHING_TO_GAIN:
        buf_printf(out,
                   "Keep the defaults. Collecting takes %s of this program's %s, so no setting can "
                   "save much.",
                   show_share(tuning->gc_share).text, goal.text);
        return;
    case CONCLUSION_NOTHING_TO_TRY:
        buf_printf(out,
                   "gcplot knows no setting of this runtime and version that could lower %s. Give "
                   "your own with --try.",
                   goal.text);
        return;
    case CONCLUSION_NONE_TESTED:
        if (tuning->candidates[1]->rejection == REJECTION_NO_EFFECT)
            buf_printf(out, "No setting could be tested: %s.", tuning->candidates[1]->why_rejected);
        else
            buf_puts(out, "No winner: every setting was rejected.");
        return;
    case CONCLUSION_NONE_BETTER:
        buf_printf(out, "%s None of the others lowered %s.", advice, goal.text);
        return;
    case CONCLUSION_NOT_CONFIRMED:
        buf_puts(out, tuning->favourite->rejection ? "No winner." : advice);
        break;
    case CONCLUSION_UNEXPLAINED:
        say_unexplained(out, tuning);
        return;
    case CONCLUSION_CUT_SHORT:
        buf_puts(out, "No winner yet: the search was cut short.");
    }
    if (tuning->favourite)
        say_unconfirmed(out, tuning);
}

/* Each reason once, with the settings that it holds for. */
static void present_rejections(struct page *page, const struct tuning *tuning)
{
    struct strings said = {0};
    for (size_t i = 1; i < tuning->count; i++) {
        const struct candidate *first = tuning->candidates[i];
        if (!first->rejection || strings_contain(&said, first->why_rejected))
            continue;
        strings_push(&said, mem_string(first->why_rejected));
        size_t others = 0;
        for (size_t j = i + 1; j < tuning->count; j++) {
            const char *why = tuning->candidates[j]->why_rejected;
            others += why && strcmp(why, first->why_rejected) == 0;
        }
        bool had_no_effect = first->rejection == REJECTION_NO_EFFECT;
        page_printf(page, had_no_effect ? BLOCK_TEXT : BLOCK_NOTE, "%s%s%s: %s.", first->setting,
                    others ? label_printf(" and %zu more", others).text : "",
                    had_no_effect ? " had no effect" : "", first->why_rejected);
    }
    strings_free(&said);
}

/* A search that finds nothing on a busy machine has not shown that there is nothing. */
static void present_noise(struct page *page, const struct tuning *tuning)
{
    const struct comparison *fresh = tuning_confirmation(tuning);
    const struct spread *base =
        repeats_find(fresh ? fresh->base : &tuning->candidates[0]->repeats, tuning->goal);
    double range = base ? base->values[base->count - 1] / base->values[0] - 1 : 0;
    if (base && range > 0.25 && isfinite(range))
        page_printf(page, BLOCK_NOTE,
                    "With the defaults, %s ranged from %s to %s. Such noise blurs the choice, and "
                    "can hide a small gain.",
                    metric_in_words(tuning, tuning->goal).text,
                    format_value(base->values[0], metric_unit(tuning->goal)).text,
                    format_value(base->values[base->count - 1], metric_unit(tuning->goal)).text);
}

void present_tuning(struct page *page, const struct tuning *tuning)
{
    bool has_winner = tuning->conclusion == CONCLUSION_WINNER;
    struct buf headline = {0};
    present_title(page, tuning);
    say_conclusion(&headline, tuning);
    page_printf(page, BLOCK_HEADLINE, "%s", buf_string(&headline));
    buf_free(&headline);
    if (has_winner) {
        page_printf(page, BLOCK_TEXT, "%s:", tuning->where);
        page_printf(page, BLOCK_TEXT, "%s", tuning->apply);
    }
    if (has_winner && tuning->was_cut_short)
        page_printf(page, BLOCK_NOTE, "The search was cut short, so there may be a better one.");
    if (tuning->count == 1)
        return;
    page_add_table(page, candidates_table(tuning));
    page_printf(page, BLOCK_NOTE, "These are medians of the search's few runs, and prove nothing.");
    present_noise(page, tuning);
    present_rejections(page, tuning);
    if (has_winner)
        page_add_chart(page, candidates_chart(tuning));
}
