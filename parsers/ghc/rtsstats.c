/* getRTSStats >>= print: Haskell's record syntax, inside a log line or pretty-printed over many. */
#include "parsers/ghc/counters.h"

enum stage { OUTSIDE, AFTER_NAME, INSIDE };

struct state {
    enum stage stage;
    int depth; /* of braces */
    struct ghc_sample sample;
    struct ghc_sampler sampler;
};

/* "name = value", or the name of a nested record on a line of its own. */
static bool eat_record_field(struct text *cursor, struct ghc_sample *sample)
{
    struct text name = eat_while(cursor, is_word);
    eat_blanks(cursor);
    if (text_equals(name, "GCDetails"))
        return true;
    if (!is_letter(text_first(name)) || !eat_char(cursor, '='))
        return false;
    eat_blanks(cursor);
    if (text_equals(name, "gc"))
        return true;
    bool is_time = text_ends(name, "_ns");
    name.len -= is_time ? strlen("_ns") : 0;
    enum ghc_counter counter = COUNTER_GCS;
    uint64_t value = 0;
    bool negative = eat_char(cursor, '-');
    if (!eat_u64(cursor, &value))
        return false;
    if (!ghc_counter_find(name, is_time, &counter) || (negative && is_time))
        return true;
    ghc_sample_set(sample, counter, value);
    return !negative && value <= VALUE_MAX;
}

/* Reads until the record or the text ends. False at anything that does not belong in a record. */
static bool eat_record(struct state *state, struct text *cursor, struct sink *out)
{
    for (eat_blanks(cursor); cursor->len; eat_blanks(cursor)) {
        if (eat_char(cursor, '{')) {
            state->stage = INSIDE;
            if (++state->depth > 2)
                return false;
        } else if (state->stage == INSIDE && eat_char(cursor, '}')) {
            if (--state->depth > 0)
                continue;
            ghc_sampler_add(&state->sampler, &state->sample, out);
            state->stage = OUTSIDE;
            break;
        } else if (state->stage != INSIDE ||
                   (!eat_char(cursor, ',') && !eat_record_field(cursor, &state->sample))) {
            return false;
        }
    }
    return true;
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = line->message;
    while (state->stage != OUTSIDE || eat_through(&rest, "RTSStats")) {
        if (state->stage == OUTSIDE) {
            state->stage = AFTER_NAME;
            state->depth = 0;
            state->sample.known = 0;
        }
        struct text start = rest;
        if (eat_record(state, &rest, out)) {
            if (state->stage != OUTSIDE)
                return FEED_OPEN;
            continue;
        }
        if (state->sample.known && rest.len == 0 && line->unterminated)
            return FEED_OPEN;
        if (state->sample.known)
            sink_damage(out, "expected RTSStats to go on with name = count, or end, near %s",
                        excerpt(rest.len ? rest : start).text);
        state->stage = OUTSIDE;
        /* A record that was cut short may be followed by a whole one. */
        rest = start;
    }
    return FEED_IDLE;
}

static void finish(void *opaque, struct sink *out)
{
    const struct state *state = opaque;
    if (state->stage != OUTSIDE && state->sample.known)
        sink_cut_off(out, "the file ends inside this RTSStats");
}

const struct format ghc_rtsstats_format = {
    .name = "ghc-rtsstats",
    .summary = "samples of GHC's counters, from getRTSStats >>= print",
    .runtime = RUNTIME_GHC,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"RTSStats", NULL},
    .feed = feed,
    .finish = finish,
};
