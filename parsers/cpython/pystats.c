/* The GC lines of a pystats dump: a process's totals, without times. */
#include "parsers/runtimes.h"
#include "parsers/sink.h"

struct state {
    int next_generation; /* 0 before the first dump */
    bool awaits_collected;
};

/* "object visits" counts references followed, several for each object: it is not "examined". */
static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = line->message;
    int generation = 0;
    if (!eat_through(&rest, "GC[") || !eat_digits(&rest, 1, &generation) ||
        generation >= cpython_runtime.generation_count)
        return FEED_IDLE;
    bool opens = eat(&rest, "] collections: ");
    if (!opens && !(eat(&rest, "] objects collected: ") && state->awaits_collected &&
                    generation + 1 == state->next_generation))
        return FEED_IDLE;
    /* A whole dump goes on after these lines, so this count has probably lost digits. */
    if (line->unterminated)
        return FEED_IDLE;
    if (opens) {
        if (generation < state->next_generation)
            sink_end_run(out);
        state->next_generation = generation + 1;
    }
    state->awaits_collected = opens;
    struct text number = text_trim(rest);
    uint64_t count = 0;
    if (!eat_u64(&number, &count) || number.len || count > VALUE_MAX) {
        sink_damage(out, "expected a count, found %s", excerpt(rest).text);
        return FEED_IDLE;
    }
    run_report(sink_run(out),
               opens ? metric_collections(generation)
                     : metric_of(generation, Q_COLLECTED, STAT_TOTAL),
               (double)count);
    return FEED_IDLE;
}

static void finish(void *opaque, struct sink *out)
{
    const struct state *state = opaque;
    const struct run *run = sink_listed_run(out);
    if (run && (state->awaits_collected || state->next_generation < run->generation_count))
        sink_cut_off(out, "the file ends before the last GC line of this dump");
}

const struct format cpython_pystats_format = {
    .name = "cpython-pystats",
    .summary = "the dump of a CPython built with --enable-pystats",
    .runtime = &cpython_runtime,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"] collections: ", "] objects collected: ", NULL},
    .feed = feed,
    .finish = finish,
};
