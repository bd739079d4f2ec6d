/* What gcplot tune tries for Julia. */
#include <math.h>

#include "analysis/tuning/proposals.h"
#include "analysis/tuning/tuning.h"

enum { HAS_HINT = 109, HAS_GC_THREADS = 110 };

/* Julia keeps 250 MiB of a hint back for itself, so a smaller one leaves the heap nothing. */
static void add_hint(const struct clues *clues, struct knobs *knobs, double factor)
{
    double mib = factor * repeats_median(clues->base, metric_max(Q_RSS)) / MIB;
    struct label word = label_printf("--heap-size-hint=%.0fM", 10 * ceil(mib / 10));
    if (mib > 250 && !strings_contain(&knobs->items[knobs->count - 1], word.text))
        knobs_add(knobs, "%s", word.text);
}

static void propose_threads(const struct clues *clues, struct knobs *knobs)
{
    enum { THREADS_MAX = 16 };
    if (clues->version < HAS_GC_THREADS || clues->cores < 2)
        return;
    knobs_begin(knobs);
    for (int threads = 2; threads <= clues->cores && threads <= THREADS_MAX; threads *= 2)
        knobs_add(knobs, "--gcthreads=%d", threads);
    /* The second number asks for a thread that sweeps while the program runs. */
    knobs_add(knobs, "--gcthreads=%d,1", clues->cores < 4 ? 1 : 2);
}

static void propose(const struct clues *clues, struct knobs *knobs)
{
    if (clues->aim != AIM_MEMORY)
        propose_threads(clues, knobs);
    if (clues->version < HAS_HINT)
        return;
    knobs_begin(knobs);
    if (clues->aim == AIM_TIME) {
        add_hint(clues, knobs, 1.5);
        add_hint(clues, knobs, 4);
        return;
    }
    /* The best hint is just above the one at which Julia thrashes, so the steps are fine. */
    for (int tenths = 10; tenths >= 4; tenths--)
        add_hint(clues, knobs, tenths / 10.0);
}

static const char *spell_out(const char *setting, struct buf *apply)
{
    buf_printf(apply, "julia %s", setting);
    return "Start it like this";
}

const struct tuner julia_tuner = {propose, spell_out};
