/* What gcplot tune tries for Python. */
#include "analysis/tuning/proposals.h"
#include "base/mem.h"
#include "runtimes/cpython/setting.h"

static const int thresholds[] = {10000, 50000, 200000, 1000000};

/* Only the usual collector has older generations that the later thresholds put off. */
static bool has_three_thresholds(const struct clues *clues)
{
    const struct run *run = clues->base->runs.items[0];
    return !run->collects_whole_heap && !run->collects_in_increments;
}

static void propose_for_time(const struct clues *clues, struct knobs *knobs)
{
    for (size_t i = 0; i < COUNT_OF(thresholds); i++)
        knobs_add(knobs, "threshold=%d", thresholds[i]);
    /* This keeps young garbage from piling up, and still spares the old objects. */
    if (has_three_thresholds(clues) && clues_major_share(clues) > 0.25)
        knobs_add(knobs, "threshold=5000,50,100");
}

static void propose_for_pauses(const struct clues *clues, struct knobs *knobs)
{
    knobs_add(knobs, "threshold=200");
    knobs_add(knobs, "threshold=10000");
    if (has_three_thresholds(clues))
        knobs_add(knobs, "threshold=1000,10,1000");
}

static void propose_for_memory(const struct clues *clues, struct knobs *knobs)
{
    knobs_add(knobs, "threshold=200");
    if (has_three_thresholds(clues)) {
        knobs_add(knobs, "threshold=700,3,3");
        knobs_add(knobs, "threshold=200,2,2");
    }
}

/* Whichever of a threshold and freezing wins alone, the other is then tried on top of it. */
static void propose(const struct clues *clues, struct knobs *knobs)
{
    knobs_begin(knobs);
    if (clues->aim == AIM_MEMORY) {
        propose_for_memory(clues, knobs);
        return;
    }
    if (clues->aim == AIM_TIME)
        propose_for_time(clues, knobs);
    else
        propose_for_pauses(clues, knobs);
    knobs_add(knobs, "freeze");
    knobs_begin(knobs);
    knobs_add(knobs, "freeze");
    /* On top of freezing, one middling threshold has to do: a second whole race is too long. */
    knobs_begin(knobs);
    knobs_add(knobs, "threshold=%d", clues->aim == AIM_TIME ? 100000 : 10000);
}

/* With underscores between the thousands, as Python allows. */
static void add_number(struct buf *out, uint64_t number)
{
    struct label digits = label_printf("%ju", (uintmax_t)number);
    for (size_t i = 0, count = strlen(digits.text); i < count; i++) {
        if (i > 0 && count > 4 && (count - i) % 3 == 0)
            buf_putc(out, '_');
        buf_putc(out, digits.text[i]);
    }
}

static const char *spell_out(const char *words, struct buf *apply)
{
    struct python_setting setting;
    python_setting_parse(words, &setting, &(struct error){""});
    for (size_t i = 0; i < setting.threshold_count; i++) {
        buf_puts(apply, i ? ", " : "gc.set_threshold(");
        add_number(apply, setting.thresholds[i]);
    }
    buf_puts(apply, setting.threshold_count ? ")" : "");
    if (!setting.freezes)
        return "Put this at the start of the program";
    buf_separate(apply, "; ");
    buf_puts(apply, "gc.freeze()");
    return setting.threshold_count
               ? "Put the first at the start, and the second after the imports and before any fork"
               : "Call this after the imports, and before any fork";
}

const struct tuner python_tuner = {propose, spell_out};
