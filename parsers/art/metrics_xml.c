/*
 * ART's metrics reports as XML. The file is not one document: every process appends reports to it,
 * with no common root. So each is cut out and parsed alone, and a broken one costs only itself.
 */
#include <expat.h>

#include "base/mem.h"
#include "parsers/art/process.h"
#include "parsers/art/report.h"
#include "parsers/art/values.h"
#include "parsers/runtimes.h"

#define ROOT "art_runtime_metrics"
#define ROOT_START "<" ROOT ">"
#define ROOT_END "</" ROOT ">"

enum { REPORT_BYTES_MAX = 1024 * 1024, SNIFF_BYTES = 512 };

/* In <art_runtime_metrics><metrics><YoungGcCount><value>, the item is YoungGcCount. */
enum { ITEM_DEPTH = 3 };

struct xml_reader {
    struct buf pending; /* starts with ROOT_START, or is too short to hold it */
    size_t searched;    /* leading bytes of pending in which no ROOT_END starts */
    struct report_history history;
};

/* The state of parsing one report. */
struct walk {
    struct report report;
    struct sink *out;
    int depth;
    struct buf item;
    struct buf content;                 /* since the last tag */
    struct report_histogram *histogram; /* if the item is one */
    bool item_has_parts;
};

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes)
{
    (void)attributes;
    struct walk *walk = context;
    buf_truncate(&walk->content, 0);
    walk->item_has_parts = ++walk->depth > ITEM_DEPTH;
    if (walk->depth == ITEM_DEPTH) {
        buf_truncate(&walk->item, 0);
        buf_puts(&walk->item, name);
        walk->histogram = report_histogram(&walk->report, text_of(name));
    }
}

static void on_text(void *context, const XML_Char *text, int len)
{
    buf_add(&((struct walk *)context)->content, (struct text){text, (size_t)len});
}

static bool read_histogram_part(struct report_histogram *histogram, struct text name,
                                struct text content)
{
    if (text_equals(name, "minimum_value"))
        return art_eat_count(&content, &histogram->low) && content.len == 0;
    if (text_equals(name, "maximum_value"))
        return art_eat_count(&content, &histogram->high) && content.len == 0;
    return !text_equals(name, "bucket") || report_add_bucket(histogram, content);
}

static void on_end(void *context, const XML_Char *name)
{
    struct walk *walk = context;
    struct text content = text_trim(buf_text(&walk->content));
    int depth = walk->depth--;
    if (depth > ITEM_DEPTH && walk->histogram) {
        if (!read_histogram_part(walk->histogram, text_of(name), content)) {
            sink_damage(walk->out, "expected a whole number in %s, found %s",
                        buf_string(&walk->item), excerpt(content).text);
            walk->histogram->bucket_count = 0;
            walk->histogram = NULL;
        }
    } else if (depth == ITEM_DEPTH ? !walk->item_has_parts
                                   : depth > ITEM_DEPTH && strcmp(name, "value") == 0) {
        report_set(&walk->report, buf_text(&walk->item), content, walk->out);
    }
    buf_truncate(&walk->content, 0);
}

static void read_report(struct text xml, struct sink *out)
{
    struct walk walk = {.out = out};
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!parser)
        mem_exhausted();
    XML_SetUserData(parser, &walk);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    if (XML_Parse(parser, xml.ptr, (int)xml.len, XML_TRUE) != XML_STATUS_OK) {
        if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
            mem_exhausted();
        sink_damage(out, "expected a metrics report in XML, found this fault in it: %s",
                    XML_ErrorString(XML_GetErrorCode(parser)));
    } else if (report_has_figures(&walk.report)) {
        struct sink *owner = report_session_sink(&walk.report, out);
        report_deliver(&walk.report, &(struct section){0}, TIME_NONE,
                       &((struct xml_reader *)sink_state(owner))->history, owner);
    }
    XML_ParserFree(parser);
    buf_free(&walk.item);
    buf_free(&walk.content);
}

/* xml runs from a ROOT_START through the next ROOT_END. */
static void read_last_report(struct text xml, struct sink *out)
{
    const char *start = text_find_last(xml, ROOT_START);
    if (start != xml.ptr)
        sink_damage(out, "a metrics report ends before " ROOT_END);
    xml = text_drop(xml, (size_t)(start - xml.ptr));
    if (xml.len > REPORT_BYTES_MAX)
        sink_damage(out, "a metrics report is longer than 1 MiB, which is the limit");
    else
        read_report(xml, out);
}

/* Reads the whole reports in rest, and returns the part that more input may complete. */
static struct text read_reports(struct xml_reader *reader, struct text rest, struct sink *out)
{
    for (const char *start; (start = text_find(rest, ROOT_START)) && !sink_failed(out);) {
        rest = text_drop(rest, (size_t)(start - rest.ptr));
        const char *end = text_find(text_drop(rest, reader->searched), ROOT_END);
        reader->searched = 0;
        if (!end && rest.len > REPORT_BYTES_MAX) {
            sink_damage(out, "a metrics report is longer than 1 MiB, which is the limit");
            break;
        }
        if (!end) {
            reader->searched = rest.len - strlen(ROOT_START);
            return rest;
        }
        struct text xml = text_between(start, end + strlen(ROOT_END));
        read_last_report(xml, out);
        rest = text_drop(rest, xml.len);
    }
    return text_drop(rest, rest.len - size_min(rest.len, strlen(ROOT_START) - 1));
}

/* Returns whether a report is open. */
static bool take(struct xml_reader *reader, struct text bytes, struct sink *out)
{
    struct buf *pending = &reader->pending;
    buf_add(pending, bytes);
    buf_keep_rest(pending, read_reports(reader, buf_text(pending), out));
    return text_starts(buf_text(pending), ROOT_START);
}

static bool recognises(struct text head)
{
    head = text_head(head, SNIFF_BYTES);
    return text_starts(head, ROOT_START) ||
           (text_starts(head, "<?xml") && text_contains(head, ROOT_START));
}

static void read_file(void *state, struct stream *in, struct sink *out)
{
    for (struct text bytes; !sink_failed(out) && (bytes = stream_peek(in, 1)).len;) {
        take(state, bytes, out);
        stream_skip(in, bytes.len);
    }
}

/* For reports that were printed into a log. */
static enum feed_result feed(void *state, const struct line *line, struct sink *out)
{
    struct xml_reader *reader = state;
    bool is_open = text_starts(buf_text(&reader->pending), ROOT_START);
    if (!is_open && !text_contains(line->message, ROOT_START "<") &&
        !text_equals(text_trim(line->message), ROOT_START))
        return FEED_IDLE;
    return take(reader, line->message, out) ? FEED_OPEN : FEED_IDLE;
}

static void finish(void *state, struct sink *out)
{
    struct text rest = buf_text(&((struct xml_reader *)state)->pending);
    struct report last = {0};
    if (!eat(&rest, ROOT_START))
        return;
    if (eat_through(&rest, "<session_id>") && text_contains(rest, "<"))
        report_set(&last, text_of("session_id"), eat_field(&rest, '<'), out);
    sink_cut_off(report_session_sink(&last, out), "the file ends inside a metrics report");
}

static void release(void *state)
{
    buf_free(&((struct xml_reader *)state)->pending);
}

static const char *const triggers[] = {ROOT, NULL};

const struct format art_metrics_xml_format = {
    .name = "art-metrics-xml",
    .summary = "ART's metrics reports as XML: counters and histograms",
    .runtime = &art_runtime,
    .family = ART_FAMILY,
    .state_size = sizeof(struct xml_reader),
    .triggers = triggers,
    .feed = feed,
    .recognises = recognises,
    .read = read_file,
    .finish = finish,
    .release = release,
};
