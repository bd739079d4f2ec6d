#include "parsers/format.h"
#include "parsers/runtimes.h"

extern const struct format heap_snapshot_format;
extern const struct format gcplot_csv_format;
extern const struct format gcplot_json_format;

/* These files say for themselves which runtime they are of. */
static const struct format *const formats[] = {
    &heap_snapshot_format,
    &gcplot_csv_format,
    &gcplot_json_format,
    NULL,
};

const struct runtime custom_runtime = {
    .name = "custom",
    .title = "custom format",
    .long_pause_s = 0.1,
    .retention = Q_LIVE,
    .timeline_hint = "log one line for each collection and read it with --pattern",
    .formats = formats,
};
