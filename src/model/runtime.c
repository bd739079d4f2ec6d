#include "model/runtime.h"

static const struct runtime_info runtimes[RUNTIME_COUNT] = {
    [RUNTIME_CUSTOM] =
        {
            .name = "custom",
            .title = "custom format",
            .long_pause_s = 0.1,
            .retention = Q_LIVE,
            .timeline_hint = "log one line for each collection and read it with --pattern",
        },
    [RUNTIME_CPYTHON] =
        {
            .name = "cpython",
            .title = "CPython",
            .generation_count = 3,
            .exit_collections = 4,
            .long_pause_s = 0.1,
            .retention = Q_SURVIVORS,
            .heap = HEAP_RESIDENT,
            .timeline_hint = "run the program under gcplot record",
        },
    [RUNTIME_GHC] =
        {
            .name = "ghc",
            .title = "GHC",
            .exit_collections = 1,
            .long_pause_s = 0.1,
            .retention = Q_LIVE,
            .heap = HEAP_RESERVED,
            .timeline_hint = "add +RTS -l or +RTS -S, or use gcplot record",
        },
    [RUNTIME_ART] =
        {
            .name = "art",
            .title = "Android",
            .naming = NAMING_YOUNG_FULL,
            .generation_count = 2,
            .runs_are_apps = true,
            .long_pause_s = 0.016,
            .retention = Q_LIVE,
            .heap = HEAP_RESERVED,
            .sampling = "By default Android logs only slow and explicit collections",
            .timeline_hint = "save adb logcat -d, which lists the slow collections",
            .allocation_waits = (const char *const[]){"blocked Alloc ", "for cause Alloc",
                                                      "WAIT_FOR_CONCURRENT_GC", NULL},
        },
    [RUNTIME_JULIA] =
        {
            .name = "julia",
            .title = "Julia",
            .naming = NAMING_YOUNG_FULL,
            .generation_count = 2,
            .long_pause_s = 0.1,
            .retention = Q_HEAP,
            .timeline_hint = "call GC.enable_logging(true), or run under gcplot record",
        },
    [RUNTIME_V8] =
        {
            .name = "v8",
            .title = "V8",
            .long_pause_s = 0.1,
            .retention = Q_HEAP,
            .timeline_hint = "run node --trace-gc and read it with --pattern",
        },
};

const struct runtime_info *runtime_info(enum runtime runtime)
{
    return &runtimes[runtime];
}

bool runtime_find(struct text name, enum runtime *runtime)
{
    for (enum runtime each = 0; each < RUNTIME_COUNT; each++) {
        if (text_equals_nocase(name, runtimes[each].name)) {
            *runtime = each;
            return true;
        }
    }
    return false;
}
