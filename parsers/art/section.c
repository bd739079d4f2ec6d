#include "parsers/art/section.h"

bool section_is_boundary(const struct line *line)
{
    return text_contains(line->message, "----- pid ") ||
           text_contains(line->message, "----- end ") || text_contains(line->message, "Cmd line: ");
}

static void leave(struct section *section)
{
    section->has_pid = false;
    section->time_ns = 0;
    buf_truncate(&section->command, 0);
}

/* "536 at 2025-09-04 13:01:12.502239000+0100 -----". */
static void enter(struct section *section, struct text rest)
{
    uint64_t pid = 0;
    struct civil_time time;
    if (!eat_u64(&rest, &pid) || pid > INT32_MAX)
        return;
    section->has_pid = true;
    section->pid = (int64_t)pid;
    if (eat(&rest, " at ") && eat_civil_time(&rest, &time)) {
        int64_t time_ns = calendar_place(&(struct calendar){0}, &time, &(struct clock){0});
        section->time_ns = time_ns == TIME_NONE ? 0 : time_ns;
    }
}

void section_follow(struct section *section, const struct line *line)
{
    struct text rest = line->message;
    if (!eat_through(&rest, "Cmd line: ")) {
        leave(section);
        if (eat_through(&rest, "----- pid "))
            enter(section, rest);
        return;
    }
    rest = text_trim(rest);
    if (text_same(rest, buf_text(&section->command)))
        return;
    /* A second command is another process's, whose heading was left out. */
    if (section->command.len)
        leave(section);
    buf_add(&section->command, rest);
}

struct sink *section_sink(const struct section *section, const struct line *line, struct sink *out)
{
    return line->prefix.pid == PID_NONE && section->has_pid ? sink_for_pid(out, section->pid) : out;
}

void section_free(struct section *section)
{
    buf_free(&section->command);
}
