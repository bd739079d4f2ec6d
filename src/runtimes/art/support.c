#include "runtimes/support.h"

static const struct remedy remedies[] = {
    {FINDING_NEAR_OOM, TRAIT_HEAP_FULL,
     "Bound caches and release them in onTrimMemory, at the price of reloading. "
     "android:largeHeap only postpones the crash."},
    {FINDING_NEAR_OOM, 0,
     "Look for one huge request, such as a whole file or image, and stream it or decode it "
     "smaller. That takes more code than android:largeHeap, but lasts."},
    {FINDING_LIVE_GROWTH, 0,
     "If that is not meant, compare two heap dumps in Android Studio's profiler to find what "
     "holds it. Each dump freezes the app for a moment."},
    {FINDING_GC_HEAVY, 0,
     "Record a Perfetto trace with the dalvik category to see which work the collections "
     "interrupt. Tracing slows the app a little."},
    {FINDING_LONG_PAUSES, 0,
     "That drops frames if the main thread is held up. Move work that allocates much away from "
     "scrolling and animation, so its results come later."},
    {FINDING_EXPLICIT_GC, 0,
     "Remove calls to System.gc(), and close what they were meant to release. Under .NET the GC "
     "bridge makes them: create fewer Java-backed objects."},
    {FINDING_LARGE_OBJECTS, 0,
     "Reuse buffers for frames and I/O, and decode images smaller (inSampleSize) or into old ones "
     "(inBitmap). Reused buffers stay in memory."},
    {FINDING_CHURN, 0,
     "Record allocations in Android Studio's profiler (the app runs slower), and move the biggest "
     "out of onDraw and inner loops."},
    {0},
};

const struct support art_support = {
    .runtime = &art_runtime,
    .advice = {.remedies = remedies},
};
