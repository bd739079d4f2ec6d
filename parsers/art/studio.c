/* Android Studio's export of logcat: JSON whose messages go to the line formats, as in any log. */
#include "model/dataset.h"
#include "parsers/art/process.h"
#include "parsers/input/lines/logcat_prefix.h"
#include "parsers/input/syntax/json_reader.h"
#include "parsers/router.h"
#include "parsers/runtimes.h"

#define MESSAGES_KEY "logcatMessages"

/* One message. Its keys come in any order, so it is gathered before it is passed on. */
struct entry {
    int64_t pid;
    int64_t time_ns;
    struct buf tag;
    struct buf application;
    struct buf process;
    struct buf message;
    uint64_t line_number;
};

static void read_string(struct json *json, struct buf *into)
{
    struct text value;
    buf_truncate(into, 0);
    if (json_peek(json) != '"')
        json_skip(json);
    else if (json_string(json, &value))
        buf_add(into, value);
}

/* A number from 0 to limit, or -1 for any other value. */
static int64_t read_number(struct json *json, int64_t limit)
{
    struct decimal number;
    uint64_t value = 0;
    if (!is_digit(json_peek(json))) {
        json_skip(json);
        return -1;
    }
    bool sound = json_number(json, &number) && decimal_scale(number, 0, &value);
    return sound && value <= (uint64_t)limit ? (int64_t)value : -1;
}

static int64_t read_timestamp(struct json *json)
{
    int64_t seconds = -1;
    int64_t nanos = 0;
    struct text key;
    json_enter_object(json);
    while (json_next_key(json, &key)) {
        if (text_equals(key, "seconds"))
            seconds = read_number(json, TIME_MAX / NS_PER_S - 1);
        else if (text_equals(key, "nanos"))
            nanos = read_number(json, NS_PER_S - 1);
        else
            json_skip(json);
    }
    return seconds < 0 || nanos < 0 ? TIME_NONE : seconds * NS_PER_S + nanos;
}

static void read_header(struct json *json, struct entry *entry)
{
    struct text key;
    json_enter_object(json);
    while (json_next_key(json, &key)) {
        if (text_equals(key, "pid"))
            entry->pid = read_number(json, INT32_MAX);
        else if (text_equals(key, "tag"))
            read_string(json, &entry->tag);
        else if (text_equals(key, "applicationId"))
            read_string(json, &entry->application);
        else if (text_equals(key, "processName"))
            read_string(json, &entry->process);
        else if (text_equals(key, "timestamp") && json_peek(json) == '{')
            entry->time_ns = read_timestamp(json);
        else
            json_skip(json);
    }
}

static bool read_entry(struct json *json, struct entry *entry)
{
    struct text key;
    entry->pid = PID_NONE;
    entry->time_ns = TIME_NONE;
    buf_truncate(&entry->tag, 0);
    buf_truncate(&entry->application, 0);
    buf_truncate(&entry->process, 0);
    buf_truncate(&entry->message, 0);
    json_enter_object(json);
    while (json_next_key(json, &key)) {
        if (text_equals(key, "header") && json_peek(json) == '{') {
            read_header(json, entry);
        } else if (text_equals(key, "message")) {
            entry->line_number = json->line;
            read_string(json, &entry->message);
        } else {
            json_skip(json);
        }
    }
    return json_ok(json);
}

static void pass_on(const struct entry *entry, struct router *router)
{
    struct text package = logcat_known_package(buf_text(&entry->process));
    struct line line = {
        .prefix = {.present = true,
                   .time_ns = entry->time_ns,
                   .clock = {.kind = CLOCK_UNIX},
                   .pid = entry->pid,
                   .tag = buf_text(&entry->tag),
                   .package =
                       package.len ? package : logcat_known_package(buf_text(&entry->application))},
        .number = entry->line_number,
        .previous = text_of(""),
    };
    for (struct text rest = buf_text(&entry->message); rest.len; line.previous = line.text) {
        line.text = eat_field(&rest, '\n');
        line.message = text_trim(line.text);
        router_feed_split(router, &line);
    }
}

/* Names this format among those that fed the process's run, if it has one, and lists the run. */
static void claim_run(struct sink *process, struct run_list *runs)
{
    const struct run *run = sink_listed_run(process);
    if (run && !strings_contain(&run->formats, sink_format(process)->name))
        run_list_push(runs, sink_run(process));
}

static void read_messages(struct json *json, struct run_list *runs, struct sink *out)
{
    struct router *router = router_create_within(out);
    struct entry entry = {0};
    json_enter_array(json);
    while (!sink_failed(out) && json_next_item(json) && read_entry(json, &entry)) {
        pass_on(&entry, router);
        claim_run(sink_for_pid(out, entry.pid), runs);
    }
    router_destroy(router);
    buf_free(&entry.tag);
    buf_free(&entry.application);
    buf_free(&entry.process);
    buf_free(&entry.message);
}

static void read_export(void *state, struct stream *in, struct sink *out)
{
    (void)state;
    struct json json;
    struct text key;
    struct run_list runs = {0};
    json_open(&json, in);
    json_enter_object(&json);
    while (!sink_failed(out) && json_next_key(&json, &key)) {
        if (text_equals(key, MESSAGES_KEY))
            read_messages(&json, &runs, out);
        else
            json_skip(&json);
    }
    sink_at_line(out, json.line);
    if (!json_ok(&json)) {
        sink_damage(out, "%s%s", json.error.message, json.cut_off ? "" : ", so reading ends here");
        for (size_t i = 0; i < runs.count; i++)
            runs.items[i]->cut_off = true;
    }
    run_list_free(&runs);
    json_close(&json);
}

static bool recognises(struct text head)
{
    return json_head_has_key(head, MESSAGES_KEY, '[');
}

const struct format art_studio_format = {
    .name = "art-studio",
    .summary = "Android Studio's export of logcat (.logcat)",
    .runtime = &art_runtime,
    .family = ART_FAMILY,
    .recognises = recognises,
    .read = read_export,
};
