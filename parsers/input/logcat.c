#include "parsers/input/logcat.h"

bool logcat_split(struct prefix_context *context, struct line *line)
{
    struct text rest = line->message;
    struct civil_time time;
    uint64_t pid = 0;
    uint64_t tid = 0;
    if (!eat_civil_time(&rest, &time) || !eat_blanks(&rest) || !eat_u64(&rest, &pid) ||
        pid > INT32_MAX || !eat_blanks(&rest) || !eat_u64(&rest, &tid) || !eat_blanks(&rest) ||
        eat_while(&rest, is_letter).len != 1 || !eat_blanks(&rest))
        return false;
    const char *end = text_find(rest, ": ");
    if (!end)
        return false;
    line->prefix.tag = text_trim(text_between(rest.ptr, end));
    line->prefix.pid = (int64_t)pid;
    line->prefix.time_ns = calendar_place(&context->logcat_calendar, &time, &line->prefix.clock);
    line->message = text_drop(rest, (size_t)(end - rest.ptr) + 2);
    return true;
}
