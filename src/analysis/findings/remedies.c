#include "analysis/findings/remedies.h"

#include <math.h>

#define ANY_RUNTIME RUNTIME_COUNT

/* Stands for the size that the run's heap needs. */
#define SIZE_MARK "{size}"

/*
 * Each list ends with an empty row, and its first row that fits wins. A remedy names one step and
 * its price, within two lines of a report. Findings that can appear together never pull the same
 * lever, nor opposite ones.
 */
struct remedy {
    enum runtime runtime;
    unsigned traits; /* that the run must have */
    const char *text;
};

static const struct remedy near_oom[] = {
    {RUNTIME_ART, TRAIT_HEAP_FULL,
     "Bound caches and release them in onTrimMemory, at the price of reloading. "
     "android:largeHeap only postpones the crash."},
    {RUNTIME_ART, 0,
     "Look for one huge request, such as a whole file or image, and stream it or decode it "
     "smaller. That takes more code than android:largeHeap, but lasts."},
    {RUNTIME_GHC, 0,
     "Raise +RTS -M if the machine has the memory. Near the limit GHC compacts the heap, which "
     "takes about twice as long as copying it."},
    {ANY_RUNTIME, 0, "Raise the heap's limit if the machine has the memory, or hold less at once."},
    {0},
};

static const struct remedy thrashing[] = {
    {RUNTIME_JULIA, 0,
     "Try --heap-size-hint=" SIZE_MARK ", and raise any container's limit as far. If the memory is "
     "not there, work on less data at once."},
    {ANY_RUNTIME, 0,
     "Raise the heap's limit well above that size. If the memory is not there, work on less data "
     "at once."},
    {0},
};

static const struct remedy live_growth[] = {
    {RUNTIME_CPYTHON, 0,
     "If that is not meant, compare two tracemalloc snapshots to find what holds them; tracing "
     "slows the program. No GC setting frees them."},
    {RUNTIME_GHC, 0,
     "If that is not meant, see what piles up with +RTS -hT and hp2ps (a slower run). For thunks, "
     "use foldl', strict fields or Data.Map.Strict."},
    {RUNTIME_ART, 0,
     "If that is not meant, compare two heap dumps in Android Studio's profiler to find what "
     "holds it. Each dump freezes the app for a moment."},
    {RUNTIME_JULIA, 0,
     "If that is not meant, call Profile.take_heap_snapshot early and late, and gcplot diff the "
     "two. Each file takes 100 MB or more."},
    {ANY_RUNTIME, 0,
     "If that is not meant, compare two heap dumps to find what holds it; each one stops the "
     "program. No GC setting frees it."},
    {0},
};

static const struct remedy slow_sync[] = {
    {RUNTIME_GHC, TRAIT_SYNC_DOMINATES,
     "A loop that does not allocate cannot be stopped: compile with -fno-omit-yields and run with "
     "+RTS -qg. Tight loops get a little slower."},
    {RUNTIME_GHC, 0,
     "Keep +RTS -N at or below the number of idle cores, or collect on one with -qg, which makes "
     "large collections slower."},
    {ANY_RUNTIME, 0,
     "Run no more threads than there are idle cores, and break up loops that never let the "
     "collector in. Both can cost throughput."},
    {0},
};

static const struct remedy gc_heavy[] = {
    {ANY_RUNTIME, TRAIT_HEAP_FULL,
     "A full heap forces these collections, so make room first. Until then, tuning trades one "
     "cost for another."},
    {RUNTIME_CPYTHON, TRAIT_MAJORS_DOMINATE | TRAIT_MAJORS_REQUESTED,
     "Look for calls to gc.collect(): thresholds cannot set off so many gen2 collections. Without "
     "them, cycles are freed later."},
    {RUNTIME_CPYTHON, TRAIT_COSTLY_FREE_MUCH,
     "Make fewer reference cycles: use weakref for back links, or clear them after use. It takes "
     "code changes, but such objects then need no collection."},
    {RUNTIME_CPYTHON, TRAIT_WHOLE_HEAP,
     "In a free-threaded build every collection examines the whole heap. Call gc.freeze() once "
     "long-lived data is loaded; frozen cycles are never freed."},
    {RUNTIME_CPYTHON, TRAIT_INCREMENTAL,
     "Up to 3.14.4, collections keep going over the old objects too. Call gc.freeze() once "
     "long-lived data is loaded; frozen cycles are never freed."},
    {RUNTIME_CPYTHON, TRAIT_MAJORS_DOMINATE | TRAIT_MAJORS_KEEP_MOST | TRAIT_GROWING,
     "If the data is needed, call gc.freeze() after loading each large part, so that it is not "
     "examined again. Frozen cycles are never freed."},
    {RUNTIME_CPYTHON, TRAIT_MAJORS_DOMINATE | TRAIT_MAJORS_KEEP_MOST,
     "Call gc.freeze() once long-lived data is loaded, so that it is not examined again. Frozen "
     "cycles are never freed."},
    {RUNTIME_CPYTHON, 0,
     "Keep fewer containers alive: hold bulk data in arrays or tuples of plain values, which the "
     "collector skips. It takes code changes."},
    {RUNTIME_GHC, TRAIT_IDLE_THREADS,
     "Collect on one thread with +RTS -qg, or on a few with -qn4, or lower -N. Collections that "
     "could share their work then take longer."},
    {RUNTIME_GHC, TRAIT_GROWING,
     "Live data is copied again and again, so look at its growth first. If it is all needed, "
     "+RTS -F4 copies it less often, for more memory."},
    {RUNTIME_GHC, TRAIT_MAJORS_DOMINATE | TRAIT_LARGE_LIVE,
     "Try +RTS -F4, which copies the live data less often. The heap may then reach five times "
     "the live data instead of three."},
    {RUNTIME_GHC, TRAIT_LARGE_NURSERY,
     "The allocation area is large already. Keep less alive with streaming, strict fields or "
     "unboxed vectors; that takes code changes."},
    {RUNTIME_GHC, 0,
     "Try +RTS -A32m (link with -rtsopts), so that less is copied. It costs 32 MiB a core and some "
     "cache misses: judge it by wall time."},
    {RUNTIME_JULIA, TRAIT_LITTLE_ALLOCATED,
     "So little garbage sets off no collection: look for calls to GC.gc(). Without them, memory "
     "is freed later."},
    {RUNTIME_JULIA, 0,
     "Allocate less: Profile.Allocs shows where. In-place operations, @views and reused buffers "
     "help, at some cost in clarity."},
    {RUNTIME_ART, 0,
     "Record a Perfetto trace with the dalvik category to see which work the collections "
     "interrupt. Tracing slows the app a little."},
    {ANY_RUNTIME, 0,
     "Allocate less, or give the heap more room so that collections are rarer, which costs "
     "memory."},
    {0},
};

static const struct remedy futile_collections[] = {
    {RUNTIME_CPYTHON, TRAIT_WHOLE_HEAP,
     "Each examines the whole heap. Put gc.disable() and gc.enable() around the work that builds "
     "the data; its cycles stay in memory until then."},
    {RUNTIME_CPYTHON, TRAIT_LARGE_NURSERY,
     "They are far apart already. Put gc.disable() and gc.enable() around the work that builds "
     "the data; its cycles stay in memory until then."},
    {RUNTIME_CPYTHON, 0,
     "Try gc.set_threshold(50_000), or gcplot record --gc-threshold 50000, and check with gcplot "
     "diff: it costs memory, and does not always win."},
    {ANY_RUNTIME, 0,
     "Raise the threshold that sets them off, and check with gcplot diff: garbage then stays in "
     "memory for longer."},
    {0},
};

static const char collect_when_idle[] =
    "If latency matters, call gc.collect() between requests or jobs, where nobody waits. That "
    "adds to the total time paused.";

static const struct remedy long_pauses[] = {
    {RUNTIME_GHC, TRAIT_LONGEST_IS_SYNC,
     "Most of it was the wait for one thread. View +RTS -l in ThreadScope to see which; the full "
     "eventlog grows quickly."},
    {RUNTIME_GHC, TRAIT_LONGEST_IS_MINOR | TRAIT_LARGE_NURSERY,
     "A smaller +RTS -A leaves less to copy in each minor collection, but makes more of them."},
    {RUNTIME_GHC, TRAIT_LONGEST_IS_MINOR,
     "A minor collection has little to copy: check for a busy machine, or for big mutable arrays "
     "of boxed values. Unboxing those takes code changes."},
    {RUNTIME_GHC, TRAIT_CONCURRENT,
     "Move large, unchanging data into a compact region (GHC.Compact), which is never traced. It "
     "can only be freed as a whole."},
    {RUNTIME_GHC, 0,
     "If latency matters, try +RTS --nonmoving-gc (with -threaded), which marks while the program "
     "runs, for about a fifth more memory and CPU."},
    {RUNTIME_CPYTHON, TRAIT_WHOLE_HEAP,
     "No threshold shortens a free-threaded build's pauses. If latency matters, keep bulk data in "
     "arrays or another process; that takes code changes."},
    {RUNTIME_CPYTHON, TRAIT_INCREMENTAL | TRAIT_LONGEST_IS_MINOR,
     "Up to 3.14.4, one step can take in all the old objects that hang together, whatever the "
     "thresholds. 3.14.5 has another collector: try that."},
    {RUNTIME_CPYTHON, TRAIT_LONGEST_IS_MINOR | TRAIT_LARGE_NURSERY | TRAIT_FUTILE,
     collect_when_idle},
    {RUNTIME_CPYTHON, TRAIT_LONGEST_IS_MINOR | TRAIT_LARGE_NURSERY,
     "A lower first value in gc.set_threshold leaves less to examine in each young collection, but "
     "makes more of them."},
    {RUNTIME_CPYTHON, TRAIT_LONGEST_IS_MINOR,
     "A pause includes __del__ methods, weakref callbacks and time off the CPU. Move slow "
     "clean-up to close(), which callers must then call."},
    {RUNTIME_CPYTHON, TRAIT_MAJORS_REQUESTED,
     "If latency matters, keep calls to gc.collect() to where nobody waits, such as between jobs. "
     "Cycles then stay in memory for longer."},
    {RUNTIME_CPYTHON, TRAIT_GROWING,
     "They will lengthen as the heap grows. If latency matters, keep bulk data in a database or "
     "another process, at the price of slower access."},
    {RUNTIME_CPYTHON, 0, collect_when_idle},
    {RUNTIME_ART, 0,
     "That drops frames if the main thread is held up. Move work that allocates much away from "
     "scrolling and animation, so its results come later."},
    {RUNTIME_JULIA, 0,
     "Marking slows with each live object: keep data in arrays of isbits structs, which are "
     "immutable, or spend cores on it with --gcthreads (1.10+)."},
    {ANY_RUNTIME, 0,
     "If latency matters, keep fewer objects alive, or use a concurrent collector, which costs "
     "memory and CPU."},
    {0},
};

static const struct remedy fragmentation[] = {
    {RUNTIME_GHC, 0,
     "A few pinned objects can each hold a block. Keep long-lived ByteStrings as ShortByteString, "
     "which can be moved; each conversion is a copy."},
    {ANY_RUNTIME, 0,
     "Look for small, long-lived objects that cannot be moved, and copy them to ones that can. "
     "That takes code changes."},
    {0},
};

static const struct remedy explicit_gc[] = {
    {RUNTIME_ART, 0,
     "Remove calls to System.gc(), and close what they were meant to release. Under .NET the GC "
     "bridge makes them: create fewer Java-backed objects."},
    {ANY_RUNTIME, 0,
     "Remove those calls and let the runtime choose its moments. Garbage is then freed later."},
    {0},
};

static const struct remedy large_objects[] = {
    {RUNTIME_ART, 0,
     "Reuse buffers for frames and I/O, and decode images smaller (inSampleSize) or into old ones "
     "(inBitmap). Reused buffers stay in memory."},
    {ANY_RUNTIME, 0, "Reuse large buffers instead of making new ones. They then stay in memory."},
    {0},
};

static const struct remedy churn[] = {
    {RUNTIME_ART, 0,
     "Record allocations in Android Studio's profiler (the app runs slower), and move the biggest "
     "out of onDraw and inner loops."},
    {0},
};

static const struct remedy *const remedies[FINDING_KIND_COUNT] = {
    [FINDING_NEAR_OOM] = near_oom,
    [FINDING_THRASHING] = thrashing,
    [FINDING_LIVE_GROWTH] = live_growth,
    [FINDING_SLOW_SYNC] = slow_sync,
    [FINDING_GC_HEAVY] = gc_heavy,
    [FINDING_FUTILE] = futile_collections,
    [FINDING_LONG_PAUSES] = long_pauses,
    [FINDING_FRAGMENTATION] = fragmentation,
    [FINDING_EXPLICIT_GC] = explicit_gc,
    [FINDING_LARGE_OBJECTS] = large_objects,
    [FINDING_CHURN] = churn,
};

const char *remedy_for(enum finding_kind kind, enum runtime runtime, unsigned traits)
{
    for (const struct remedy *row = remedies[kind]; row->text; row++) {
        if ((row->runtime == runtime || row->runtime == ANY_RUNTIME) && !(row->traits & ~traits))
            return row->text;
    }
    return NULL;
}

/* Julia keeps 250 MiB of the hint back for itself. */
static struct label format_hint(double heap_bytes)
{
    double mib = heap_bytes / MIB + 250;
    return mib > 4096 ? label_printf("%.0fG", ceil(mib / 1024))
                      : label_printf("%.0fM", 100 * ceil(mib / 100));
}

void remedy_write(struct buf *out, enum finding_kind kind, const struct diagnosis *diagnosis)
{
    struct text rest = text_of(remedy_for(kind, diagnosis->run->runtime, diagnosis->traits));
    const char *mark = text_find(rest, SIZE_MARK);
    if (mark) {
        buf_printf(out, "%.*s%s", TEXT_ARG(text_between(rest.ptr, mark)),
                   format_hint(diagnosis->heap_needed).text);
        eat_through(&rest, SIZE_MARK);
    }
    buf_add(out, rest);
}
