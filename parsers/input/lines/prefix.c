#include "parsers/input/lines/prefix.h"

#include "base/mem.h"
#include "model/run.h"
#include "parsers/input/lines/clean.h"
#include "parsers/input/lines/logcat_prefix.h"
#include "parsers/input/syntax/json_reader.h"

enum { LAYERS_MAX = 12, NAME_BYTES_MAX = 200 };

static bool is_name_char(char c)
{
    return is_word(c) || c == '-' || c == '.' || c == '/' || c == '@';
}

static bool is_not_blank(char c)
{
    return !is_blank(c);
}

static bool at_gap(struct text rest)
{
    return rest.len == 0 || is_blank(rest.ptr[0]);
}

/*
 * If a line has several times, the outermost is kept, because every line of the log has that one.
 */
static void set_time(struct prefix_context *context, struct line *line,
                     const struct civil_time *time)
{
    if (line->prefix.time_ns == TIME_NONE)
        line->prefix.time_ns = calendar_place(&context->calendar, time, &line->prefix.clock);
}

static bool set_service(struct line *line, struct text service, struct text rest)
{
    if (service.len == 0 || service.len > NAME_BYTES_MAX)
        return false;
    line->prefix.service = service;
    line->message = rest;
    return true;
}

/* "host app[4121]: " after syslog's time, or Heroku's "app[web.1]: ". */
static void take_syslog_origin(struct line *line)
{
    struct text rest = line->message;
    eat_blanks(&rest);
    struct text name = eat_while(&rest, is_name_char);
    if (eat_char(&rest, ' '))
        name = eat_while(&rest, is_name_char);
    if (name.len == 0 || !eat_char(&rest, '['))
        return;
    struct text inside = eat_while(&rest, is_name_char);
    struct text digits = inside;
    uint64_t pid = 0;
    if (!eat(&rest, "]:") || !at_gap(rest))
        return;
    if (eat_u64(&digits, &pid) && digits.len == 0 && pid <= INT32_MAX) {
        line->prefix.pid = (int64_t)pid;
        line->prefix.tag = name;
        line->message = rest;
    } else if (text_equals(name, "app")) {
        set_service(line, inside, rest);
    }
}

/*
 * Takes syslog's "host app: ", which has no pid. Any two words could look like that, so this is
 * only called after a date in syslog's style, and it never takes the "gc: " that starts a message.
 */
static void take_syslog_tag(struct line *line)
{
    struct text rest = line->message;
    eat_blanks(&rest);
    if (eat_while(&rest, is_name_char).len == 0 || !eat_char(&rest, ' '))
        return;
    struct text tag = eat_while(&rest, is_name_char);
    if (is_letter(text_first(tag)) && !text_equals_nocase(tag, "gc") && eat_char(&rest, ':') &&
        at_gap(rest)) {
        line->prefix.tag = tag;
        line->message = rest;
    }
}

/* Kubernetes' "stderr F", or GitLab's "01O". */
static void take_stream_name(struct line *line)
{
    struct text rest = line->message;
    int stream = 0;
    if (eat(&rest, " stderr ") || eat(&rest, " stdout ")) {
        if ((eat_char(&rest, 'F') || eat_char(&rest, 'P')) && at_gap(rest))
            line->message = rest;
    } else if (eat_char(&rest, ' ') && eat_digits(&rest, 2, &stream) &&
               (eat_char(&rest, 'O') || eat_char(&rest, 'E')) &&
               (eat_char(&rest, '+') || at_gap(rest))) {
        line->message = rest;
    }
}

/* A time, bare or in brackets. */
static bool take_time(struct prefix_context *context, struct line *line)
{
    struct text rest = line->message;
    struct civil_time time;
    bool bracketed = eat_char(&rest, '[');
    char first = text_first(rest);
    bool names_month = first != to_lower(first);
    if ((!names_month && !is_digit(first)) || !eat_civil_time(&rest, &time))
        return false;
    if (bracketed) {
        /* Celery: "[2026-12-25 11:30:41,316: INFO/MainProcess]". */
        const char *end = text_find(text_head(rest, NAME_BYTES_MAX), "]");
        if (!end)
            return false;
        rest = text_drop(rest, (size_t)(end - rest.ptr) + 1);
    }
    eat_char(&rest, ':');
    if (!bracketed && !at_gap(rest))
        return false;
    set_time(context, line, &time);
    line->message = rest;
    take_stream_name(line);
    take_syslog_origin(line);
    if (names_month && line->message.ptr == rest.ptr)
        take_syslog_tag(line);
    return true;
}

/* RFC 5424: "<14>1 TIME host app 4121 - - ". Older relays have the priority alone. */
static bool take_syslog_priority(struct prefix_context *context, struct line *line)
{
    struct text rest = line->message;
    struct civil_time time;
    uint64_t number = 0;
    if (!eat_char(&rest, '<') || !eat_u64(&rest, &number) || !eat_char(&rest, '>'))
        return false;
    line->message = rest;
    if (!eat(&rest, "1 ") || !eat_civil_time(&rest, &time) || !eat_blanks(&rest))
        return true;
    set_time(context, line, &time);
    eat_field(&rest, ' ');
    line->prefix.tag = eat_field(&rest, ' ');
    struct text pid = eat_field(&rest, ' ');
    if (eat_u64(&pid, &number) && number <= INT32_MAX)
        line->prefix.pid = (int64_t)number;
    eat_field(&rest, ' ');
    eat(&rest, "- ");
    line->message = rest;
    return true;
}

static bool is_log_level(struct text word)
{
    static const char *const levels[] = {"trace",   "debug", "info",     "notice", "warn",
                                         "warning", "error", "critical", "fatal"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (text_equals_nocase(word, levels[i]))
            return true;
    }
    return false;
}

/*
 * Whether the word before a "|" can be a service's name. Logging libraries put levels, thread names
 * and dotted module names there too. So a level never counts, and after a time, nor does a dotted
 * or capitalised name.
 */
static bool may_name_service(struct text name, bool is_outermost)
{
    bool has_letter = false;
    for (size_t i = 0; i < name.len; i++) {
        bool dotted = i && name.ptr[i - 1] == '.' && !is_digit(name.ptr[i]);
        if (!is_outermost && (dotted || name.ptr[i] != to_lower(name.ptr[i])))
            return false;
        has_letter |= is_letter(name.ptr[i]);
    }
    return has_letter && !is_log_level(name);
}

/* docker compose and foreman: "web-1   | ". */
static bool take_compose_service(struct line *line)
{
    struct text rest = line->message;
    struct text name = eat_while(&rest, is_name_char);
    return eat_blanks(&rest) && eat_char(&rest, '|') && at_gap(rest) &&
           may_name_service(name, line->prefix.time_ns == TIME_NONE) &&
           set_service(line, name, rest);
}

/* kubectl logs --prefix: "[pod/web-5d4f/app] ". */
static bool take_pod(struct line *line)
{
    struct text rest = line->message;
    if (!eat(&rest, "[pod/"))
        return false;
    struct text name = eat_while(&rest, is_name_char);
    return eat_char(&rest, ']') && set_service(line, name, rest);
}

/* Julia's Distributed: "From worker 2:". */
static bool take_worker(struct line *line)
{
    struct text rest = line->message;
    if (!eat(&rest, "From "))
        return false;
    const char *begin = rest.ptr;
    if (!eat(&rest, "worker ") || eat_while(&rest, is_digit).len == 0)
        return false;
    struct text name = text_between(begin, rest.ptr);
    return eat_char(&rest, ':') && set_service(line, name, rest);
}

/* gh run view --log: "job<TAB>step<TAB>" before the time. */
static bool take_job_and_step(struct line *line)
{
    struct text rest = line->message;
    struct civil_time time;
    if (line->prefix.present)
        return false;
    struct text job = eat_field(&rest, '\t');
    eat_field(&rest, '\t');
    struct text after = rest;
    return eat_civil_time(&after, &time) && time.has_zone && text_first(after) != '\t' &&
           is_letter(text_first(job)) && set_service(line, job, rest);
}

/* BuildKit: "#12 3.456 ", the step and the seconds since it began. */
static bool take_build_step(struct line *line)
{
    struct text rest = line->message;
    struct decimal seconds;
    if (text_first(rest) != '#')
        return false;
    struct text step = eat_while(&rest, is_not_blank);
    return is_digit(text_first(text_drop(step, 1))) && eat_char(&rest, ' ') &&
           eat_decimal(&rest, &seconds) && seconds.exponent < 0 && at_gap(rest) &&
           set_service(line, step, rest);
}

/* Docker's json-file: {"log":"text\n","stream":"stderr","time":"..."}. */
static bool take_json_envelope(struct prefix_context *context, struct line *line)
{
    struct text rest = line->message;
    struct civil_time time;
    if (line->prefix.present || !eat(&rest, "{\"log\":\""))
        return false;
    buf_truncate(&context->unescaped, 0);
    if (!json_unescape(&rest, &context->unescaped))
        return false;
    if (eat_through(&rest, "\"time\":\"") && eat_civil_time(&rest, &time))
        set_time(context, line, &time);
    struct buf *unescaped = &context->unescaped;
    if (unescaped->len)
        buf_truncate(unescaped, clean_lines(unescaped->ptr, unescaped->len, false));
    struct text message = buf_text(unescaped);
    while (text_ends(message, "\n"))
        message.len--;
    line->message = message;
    return true;
}

/*
 * Takes one prefix off line->message. Each function tried here changes nothing unless it finds its
 * own kind of prefix. A '>' is the quoting of mail and Markdown.
 */
static bool take_layer(struct prefix_context *context, struct line *line)
{
    return take_time(context, line) || take_compose_service(line) ||
           eat_char(&line->message, '>') || take_worker(line) || take_pod(line) ||
           take_json_envelope(context, line) || take_build_step(line) ||
           take_syslog_priority(context, line) || take_job_and_step(line);
}

static bool is_in_date(char c)
{
    return is_digit(c) || c == '-';
}

/* Finds a logcat prefix that follows an unknown one, such as grep's "file:12:". */
static bool take_hidden_logcat(struct prefix_context *context, struct line *line)
{
    enum { REACH_BYTES = 120, BEFORE_COLON = sizeof "03-14 09" - 1 };
    struct text message = line->message;
    for (struct text rest = text_drop(text_head(message, REACH_BYTES), BEFORE_COLON + 1);
         eat_through(&rest, ":");) {
        const char *date = rest.ptr - 1 - BEFORE_COLON;
        if (date[2] != '-' || date[5] != ' ' || !is_digit(date[0]))
            continue;
        while (date > message.ptr && is_in_date(date[-1]))
            date--;
        struct line trial = *line;
        trial.message = text_drop(message, (size_t)(date - message.ptr));
        if (logcat_split(context, &trial) && trial.prefix.pid != PID_NONE) {
            *line = trial;
            return true;
        }
    }
    return false;
}

void prefix_split(struct prefix_context *context, struct line *line)
{
    line->prefix = (struct prefix){.time_ns = TIME_NONE, .pid = PID_NONE};
    line->message = line->text;
    eat_blanks(&line->message);
    for (int depth = 0; depth < LAYERS_MAX; depth++) {
        /* logcat is innermost: what follows its prefix is the app's own text. */
        bool innermost = logcat_split(context, line);
        if (!innermost && !take_layer(context, line)) {
            innermost = take_hidden_logcat(context, line);
            if (!innermost)
                return;
        }
        line->prefix.present = true;
        eat_blanks(&line->message);
        if (innermost)
            return;
    }
}

struct prefix_context prefix_context_fork(const struct prefix_context *context)
{
    return (struct prefix_context){.calendar = context->calendar,
                                   .logcat_calendar = context->logcat_calendar};
}

bool prefix_contexts_agree(const struct prefix_context *a, const struct prefix_context *b)
{
    return !a->unescaped.ptr && !b->unescaped.ptr && !a->header.ptr && !b->header.ptr &&
           calendars_agree(&a->calendar, &b->calendar) &&
           calendars_agree(&a->logcat_calendar, &b->logcat_calendar);
}

void prefix_context_free(struct prefix_context *context)
{
    buf_free(&context->unescaped);
    buf_free(&context->header);
}

struct text line_previous_message(const struct line *line, struct prefix_context *scratch)
{
    struct line previous = {.text = line->previous, .previous = text_of("")};
    prefix_split(scratch, &previous);
    return text_trim(previous.message);
}
