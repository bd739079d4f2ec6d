/* Logcat of Android 4.4 and older. Dalvik has one generation, and logs every collection. */
#include "parsers/art/logged.h"
#include "parsers/art/process.h"
#include "parsers/art/values.h"
#include "parsers/runtimes.h"

struct dalvik_log {
    struct logged logged;
    bool has_totals; /* this version ends its lines with the duration */
};

/* "1185K", or "<1K", which counts as 0. */
static bool eat_kilobytes(struct text *cursor, uint64_t *bytes)
{
    struct text rest = *cursor;
    uint64_t count = 0;
    if (!eat(&rest, "<1") && (!eat_u64(&rest, &count) || count > VALUE_MAX >> 10))
        return false;
    if (!eat_char(&rest, 'K'))
        return false;
    *bytes = count << 10;
    *cursor = rest;
    return true;
}

/* Up to 2.2: "3120 objects / 182744 bytes in 64ms". Returns what was expected, or NULL. */
static const char *read_early_form(struct text *rest, struct collection *collection,
                                   struct stop stops[STOPS_MAX])
{
    uint64_t count = 0;
    uint64_t bytes = 0;
    if (!art_eat_count(rest, &count) || !eat(rest, " objects / ") || !art_eat_count(rest, &bytes))
        return "what was freed, such as 1185K";
    if (!eat(rest, " bytes in ") || !art_eat_pauses(rest, '+', collection, stops))
        return "a pause such as \"bytes in 64ms\"";
    collection_set(collection, Q_COLLECTED, count);
    collection_set(collection, Q_FREED, bytes);
    return NULL;
}

/* "1185K, 12% free 12674K/14384K, [external 0K/0K, ]paused 4ms+7ms[, total 62ms]". */
static const char *read_figures(struct text *rest, struct collection *collection,
                                struct stop stops[STOPS_MAX])
{
    uint64_t freed = 0;
    uint64_t live = 0;
    uint64_t heap = 0;
    uint64_t time_ns = 0;
    if (!eat_kilobytes(rest, &freed))
        return read_early_form(rest, collection, stops);
    if (!eat_through(rest, "% free ") || !eat_kilobytes(rest, &live) || !eat_char(rest, '/') ||
        !eat_kilobytes(rest, &heap))
        return "the heap's use and size, such as \"12% free 12674K/14384K\"";
    if (!eat_through(rest, " paused ") || !art_eat_pauses(rest, '+', collection, stops))
        return "pauses such as \"paused 4ms+7ms\"";
    collection_set(collection, Q_FREED, freed);
    collection_set(collection, Q_LIVE, live);
    collection_set(collection, Q_HEAP, heap);
    if (!eat_char(rest, ','))
        return NULL;
    if (!eat(rest, " total ") || !art_eat_duration(rest, &time_ns))
        return "a time such as \"total 62ms\"";
    collection_set(collection, Q_DURATION, time_ns);
    return NULL;
}

/* A line can be cut where an older version's would have ended. */
static bool is_cut_short(const struct dalvik_log *log, const struct line *line,
                         const struct collection *collection)
{
    if (!line->unterminated || collection_has(collection, Q_DURATION))
        return false;
    return log->has_totals || (text_equals(collection->cause, "GC_CONCURRENT") &&
                               !text_contains(line->message, "ms+"));
}

static enum feed_result read_collection(struct dalvik_log *log, const struct line *line,
                                        struct text rest, struct sink *out)
{
    struct collection collection = collection_of(GEN_FULL);
    collection.cause = eat_while(&rest, is_word);
    if (!eat(&rest, " freed "))
        return FEED_IDLE;
    struct stop stops[STOPS_MAX];
    const char *expected = read_figures(&rest, &collection, stops);
    if (!expected && is_cut_short(log, line, &collection))
        expected = "more times after the first pause";
    if (expected)
        return logged_reject(line, expected, rest, out);
    log->has_totals = collection_has(&collection, Q_DURATION);
    /* A single stop is the whole collection, unless the line gives a longer total. */
    if (collection.stops.count == 1 && collection.values[Q_DURATION] <= collection.values[Q_PAUSE])
        stops[0].offset_ns = 0;
    logged_add(&log->logged, &collection, line, out);
    return FEED_IDLE;
}

static enum feed_result feed(void *state, const struct line *line, struct sink *out)
{
    struct text rest = line->message;
    uint64_t number = 0;
    if (eat_through(&rest, "WAIT_FOR_CONCURRENT_GC blocked ")) {
        if (!art_eat_duration(&rest, &number))
            return logged_reject(line, "the length of a wait, such as 18ms", rest, out);
        logged_mark(line, MARK_WAIT, number, line->message, out);
    } else if (eat_through(&rest, "Out of memory on a ")) {
        if (eat_u64(&rest, &number) && eat(&rest, "-byte allocation"))
            logged_mark(line, MARK_OUT_OF_MEMORY, 0, line->message, out);
    } else {
        const char *cause = text_find_last(rest, "GC_");
        if (cause)
            return read_collection(state, line, text_between(cause, rest.ptr + rest.len), out);
    }
    return FEED_IDLE;
}

static void settle(void *state, struct sink *out)
{
    (void)out;
    logged_settle(&((struct dalvik_log *)state)->logged);
}

static const char *const triggers[] = {
    "GC_CONCURRENT freed", "GC_FOR_ALLOC freed",
    "GC_FOR_MALLOC freed", "GC_EXPLICIT freed",
    "GC_BEFORE_OOM freed", "GC_EXTERNAL_ALLOC freed",
    "GC_HPROF_DUMP_HEAP",  "WAIT_FOR_CONCURRENT_GC",
    "Out of memory on a ", NULL,
};

const struct format dalvik_format = {
    .name = "dalvik",
    .summary = "logcat of Android 4.4 and older: every collection",
    .runtime = &art_runtime,
    .family = ART_FAMILY,
    .state_size = sizeof(struct dalvik_log),
    .triggers = triggers,
    .keyed_by_tag = true,
    .feed = feed,
    .settle = settle,
};
