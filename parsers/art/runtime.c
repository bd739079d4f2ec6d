#include "parsers/format.h"
#include "parsers/runtimes.h"

extern const struct format art_logcat_format;
extern const struct format art_studio_format;
extern const struct format art_dump_format;
extern const struct format art_metrics_format;
extern const struct format art_metrics_xml_format;
extern const struct format dalvik_format;

static const struct format *const formats[] = {
    &art_logcat_format,
    &art_studio_format,
    &art_dump_format,
    &art_metrics_format,
    &art_metrics_xml_format,
    &dalvik_format,
    NULL,
};

const struct runtime art_runtime = {
    .name = "art",
    .title = "Android",
    .naming = NAMING_YOUNG_FULL,
    .generation_count = 2,
    .runs_are_apps = true,
    .splits_pauses = true,
    .long_pause_s = 0.016,
    .retention = Q_LIVE,
    .heap = HEAP_RESERVED,
    .sampling = "By default Android logs only slow and explicit collections",
    .timeline_hint = "save adb logcat -d, which lists the slow collections",
    .how_to_log = "adb logcat -d, or adb bugreport",
    .allocation_waits =
        (const char *const[]){"blocked Alloc ", "for cause Alloc", "WAIT_FOR_CONCURRENT_GC", NULL},
    .formats = formats,
};
