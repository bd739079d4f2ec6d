#include <math.h>

#include "runtimes/support.h"

extern const struct recorder julia_recorder;
extern const struct tuner julia_tuner;

/* Julia keeps 250 MiB of the hint back for itself. */
static struct label format_hint(double heap_bytes)
{
    double mib = heap_bytes / MIB + 250;
    return mib > 4096 ? label_printf("%.0fG", ceil(mib / 1024))
                      : label_printf("%.0fM", 100 * ceil(mib / 100));
}

static const struct remedy remedies[] = {
    {FINDING_THRASHING, 0,
     "Try --heap-size-hint=" SIZE_MARK ", and raise any container's limit as far. If the memory is "
     "not there, work on less data at once."},
    {FINDING_LIVE_GROWTH, 0,
     "If that is not meant, call Profile.take_heap_snapshot early and late, and gcplot diff the "
     "two. Each file takes 100 MB or more."},
    {FINDING_GC_HEAVY, TRAIT_LITTLE_ALLOCATED,
     "So little garbage sets off no collection: look for calls to GC.gc(). Without them, memory "
     "is freed later."},
    {FINDING_GC_HEAVY, 0,
     "Allocate less: Profile.Allocs shows where. In-place operations, @views and reused buffers "
     "help, at some cost in clarity."},
    {FINDING_LONG_PAUSES, 0,
     "Marking slows with each live object: keep data in arrays of isbits structs, or spend "
     "cores on it with --gcthreads (1.10+), which gcplot tune tries."},
    {0},
};

const struct support julia_support = {
    .runtime = &julia_runtime,
    .advice = {.remedies = remedies, .format_heap_limit = format_hint},
    .recorder = &julia_recorder,
    .tuner = &julia_tuner,
};
