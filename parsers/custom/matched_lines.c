#include "parsers/custom/matched_lines.h"

#include <math.h>

#include "base/mem.h"
#include "parsers/sink.h"

struct state {
    struct calendar calendar;
};

/* One match, on its way to becoming a collection. */
struct reading {
    struct collection collection;
    enum naming naming;
    int64_t pid;
    struct clock clock; /* of {time} */
};

static bool read_quantity(const struct piece *piece, const struct capture *capture,
                          struct reading *reading, struct error *err)
{
    const struct quantity_info *info = quantity_info(piece->quantity);
    if (capture->scale == 0) {
        return fail(err, "%s has no unit here, in %s; name it in the pattern, as in {%s:%s}",
                    info->name, excerpt(capture->text).text, info->name,
                    info->unit == UNIT_SECONDS ? "ms" : "B");
    }
    if (capture->ambiguous) {
        return fail(err, "the comma in %s could be a decimal mark or a thousands separator",
                    excerpt(capture->text).text);
    }
    double raw = round(decimal_double(capture->number, 0) * capture->scale);
    bool is_count = info->unit == UNIT_OBJECTS && capture->scale == 1;
    if (decimal_double(capture->number, 0) < 0 || raw > (double)VALUE_MAX ||
        (is_count && !decimal_is_whole(capture->number)))
        return fail(err, "%s cannot be a value of %s", excerpt(capture->text).text, info->name);
    collection_set(&reading->collection, piece->quantity, (uint64_t)raw);
    return true;
}

static bool read_time(struct state *state, const struct capture *capture, struct reading *reading,
                      struct error *err)
{
    int64_t time_ns = TIME_NONE;
    uint64_t count = 0;
    if (capture->is_civil) {
        time_ns = calendar_place(&state->calendar, &capture->civil, &reading->clock);
    } else if (decimal_scale(capture->number, (int)lround(log10(capture->scale)), &count) &&
               count <= TIME_MAX) {
        time_ns = (int64_t)count;
        reading->clock.kind = time_ns > 3650 * NS_PER_DAY ? CLOCK_UNIX : CLOCK_ELAPSED;
    }
    reading->collection.start_ns = time_ns;
    return time_ns != TIME_NONE ||
           fail(err, "%s is out of range for a time; if it counts milliseconds, write {time:ms}",
                excerpt(capture->text).text);
}

static bool read_piece(struct state *state, const struct piece *piece,
                       const struct capture *capture, struct reading *reading, struct error *err)
{
    switch (piece->kind) {
    case PIECE_QUANTITY:
        return read_quantity(piece, capture, reading, err);
    case PIECE_TIME:
        return read_time(state, capture, reading, err);
    case PIECE_GENERATION:
        if (capture->number.digits >= GENERATIONS_MAX)
            return fail(err, "expected a generation from 0 to 63 (the limit), found %s",
                        excerpt(capture->text).text);
        reading->collection.generation = (int)capture->number.digits;
        reading->naming = capture->naming;
        return true;
    case PIECE_PID:
        if (capture->number.digits > INT32_MAX)
            return fail(err, "expected a pid, found %s", excerpt(capture->text).text);
        reading->pid = (int64_t)capture->number.digits;
        return true;
    case PIECE_CAUSE:
        reading->collection.cause = text_trim(capture->text);
        return true;
    case PIECE_COLLECTOR:
        reading->collection.collector = text_trim(capture->text);
        return true;
    default:
        return true;
    }
}

/* The runtime's own generations are kept where the log's fit them. */
static int fit_generation(struct run *run, int generation, enum naming naming)
{
    if (generation == GEN_UNKNOWN) {
        run->generation_count = 0;
    } else if (naming == NAMING_NUMBERED) {
        if (generation > GEN_FULL || run->records.count == 0)
            run->naming = NAMING_NUMBERED;
    } else if (run->generation_count == 0) {
        run->naming = NAMING_YOUNG_FULL;
        run->generation_count = 2;
    } else if (generation == GEN_FULL) {
        return int_max(GEN_FULL, run->generation_count - 1);
    }
    return generation;
}

static void add_reading(struct reading *reading, const struct line *line, struct sink *out)
{
    struct collection *collection = &reading->collection;
    if (reading->pid != PID_NONE)
        out = sink_for_pid(out, reading->pid);
    struct run *run = sink_run(out);
    collection->generation = fit_generation(run, collection->generation, reading->naming);
    if (collection->start_ns == TIME_NONE) {
        enum quantity length = collection_has(collection, Q_DURATION) ? Q_DURATION : Q_PAUSE;
        collection->start_ns = sink_time_before(out, line, collection->values[length]);
    } else if (run->clock.kind == CLOCK_NONE || run->clock.kind == reading->clock.kind) {
        run->clock = reading->clock;
    } else {
        collection->start_ns = TIME_NONE;
    }
    sink_add(out, collection);
}

/* Returns whether there was a match. */
static bool read_matches(struct state *state, struct text text, const struct line *line,
                         struct sink *out)
{
    const struct pattern *pattern = sink_format(out)->config;
    struct capture captures[PATTERN_PIECES_MAX];
    bool found = false;
    struct error err;
    for (; pattern_find(pattern, &text, captures); found = true) {
        struct reading reading = {.collection = collection_of(GEN_UNKNOWN), .pid = PID_NONE};
        err.message[0] = '\0';
        size_t done = 0;
        while (done < pattern->count &&
               read_piece(state, &pattern->pieces[done], &captures[done], &reading, &err))
            done++;
        if (failed(&err))
            sink_damage(out, "%s", err.message);
        else
            add_reading(&reading, line, out);
    }
    return found;
}

/* A pattern may spell out what would otherwise be taken for a prefix. */
static enum feed_result feed(void *state, const struct line *line, struct sink *out)
{
    if (!read_matches(state, line->message, line, out) && line->message.len != line->text.len)
        read_matches(state, line->text, line, out);
    return FEED_IDLE;
}

struct format matched_lines_format(const struct pattern *pattern)
{
    return (struct format){
        .name = "pattern",
        .state_size = sizeof(struct state),
        .config = pattern,
        .feed = feed,
    };
}
