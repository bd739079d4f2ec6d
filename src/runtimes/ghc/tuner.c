/* What gcplot tune tries for GHC. */
#include <math.h>

#include "analysis/tuning/proposals.h"
#include "analysis/tuning/tuning.h"
#include "base/mem.h"

/* As stated, or else as many as were busy during a pause. */
static double threads_of(const struct clues *clues)
{
    double stated = repeats_median(clues->base, metric_plain(Q_THREADS));
    double busy = repeats_median(clues->base, metric_total(Q_GC_CPU)) /
                  repeats_median(clues->base, metric_total(Q_PAUSE));
    return fmax(isnan(stated) && isfinite(busy) ? round(busy) : stated, 1);
}

/* Each thread has an allocation area of the size that -A gives. */
static void add_area(const struct clues *clues, struct knobs *knobs, int mib)
{
    if (mib * MIB * threads_of(clues) < clues->spare_bytes)
        knobs_add(knobs, "-A%dm", mib);
}

static void propose_threads(const struct clues *clues, struct knobs *knobs)
{
    double threads = threads_of(clues);
    if (threads < 2)
        return;
    knobs_begin(knobs);
    knobs_add(knobs, "-qg");
    knobs_add(knobs, "-qg1");
    if (threads > 2)
        knobs_add(knobs, "-qn%.0f", fmin(ceil(threads / 2), clues->cores));
    /* In chunks, a thread that allocates much can use the area of one that allocates little. */
    knobs_begin(knobs);
    knobs_add(knobs, "-n1m");
}

static void propose_areas(const struct clues *clues, struct knobs *knobs)
{
    static const int areas_mib[] = {4, 16, 64, 128, 200};
    knobs_begin(knobs);
    for (size_t i = 0; i < COUNT_OF(areas_mib); i++)
        add_area(clues, knobs, areas_mib[i]);
}

/* Both put major collections off: -O until the old generation has a size, and -F by a factor. */
static void propose_old_generation(const struct clues *clues, struct knobs *knobs)
{
    double live_mib = repeats_median(clues->base, metric_max(Q_LIVE)) / MIB;
    double above_live_mib = exp2(ceil(log2(fmax(live_mib, 64))));
    knobs_begin(knobs);
    knobs_add(knobs, "-F4");
    knobs_add(knobs, "-O%.0fm", above_live_mib);
    knobs_add(knobs, "-O%.0fm", 4 * above_live_mib);
}

/* The generation that takes more of the time is tuned first. */
static void propose_for_time(const struct clues *clues, struct knobs *knobs)
{
    double major_share = clues_major_share(clues);
    if (major_share > 0.5)
        propose_old_generation(clues, knobs);
    propose_areas(clues, knobs);
    propose_threads(clues, knobs);
    if (major_share > 0.1 && major_share <= 0.5)
        propose_old_generation(clues, knobs);
}

static void propose_for_pauses(const struct clues *clues, struct knobs *knobs)
{
    knobs_begin(knobs);
    knobs_add(knobs, "--nonmoving-gc");
    knobs_begin(knobs);
    knobs_add(knobs, "-A256k");
    add_area(clues, knobs, 4);
    add_area(clues, knobs, 32);
    propose_threads(clues, knobs);
}

/* -c compacts the old generation in place, where copying needs room for it twice. */
static void propose_for_memory(struct knobs *knobs)
{
    knobs_begin(knobs);
    knobs_add(knobs, "-F1.5");
    knobs_add(knobs, "-F1.2");
    knobs_begin(knobs);
    knobs_add(knobs, "-c");
    knobs_begin(knobs);
    knobs_add(knobs, "-A256k");
}

static void propose(const struct clues *clues, struct knobs *knobs)
{
    if (clues->aim == AIM_TIME)
        propose_for_time(clues, knobs);
    else if (clues->aim == AIM_PAUSE)
        propose_for_pauses(clues, knobs);
    else
        propose_for_memory(knobs);
}

static const char *spell_out(const char *setting, struct buf *apply)
{
    buf_printf(apply, "+RTS %s -RTS", setting);
    return "Add this to the command, or build the flags in with -with-rtsopts";
}

const struct tuner ghc_tuner = {propose, spell_out};
