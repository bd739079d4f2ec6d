#include "parsers/runtimes.h"

extern const struct snapshot_dialect v8_dialect;

const struct runtime v8_runtime = {
    .name = "v8",
    .title = "V8",
    .long_pause_s = 0.1,
    .retention = Q_HEAP,
    .timeline_hint = "run node --trace-gc and read it with --pattern",
    .snapshots = &v8_dialect,
};
