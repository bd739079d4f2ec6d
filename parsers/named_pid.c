#include "parsers/named_pid.h"

static bool is_before_value(char c)
{
    return is_blank(c) || c == ':' || c == '=' || c == '"' || c == '\'' || c == '\\';
}

struct sink *sink_for_named_pid(const struct line *line, struct sink *out)
{
    struct text rest = line->message;
    while (line->prefix.pid == PID_NONE && eat_through(&rest, "pid")) {
        const char *word = rest.ptr - strlen("pid");
        uint64_t pid = 0;
        if ((word == line->message.ptr || !is_word(word[-1])) &&
            eat_while(&rest, is_before_value).len && eat_u64(&rest, &pid) && pid <= INT32_MAX)
            return sink_for_pid(out, (int64_t)pid);
    }
    return out;
}
