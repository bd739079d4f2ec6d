/* getRTSStats >>= print: Haskell's record syntax, inside a log line or pretty-printed over many. */
#include "parsers/ghc/counters.h"
#include "parsers/named_pid.h"
#include "parsers/runtimes.h"

/* A line may be wrapped between any two words, also within "name = value". */
enum stage { OUTSIDE, AFTER_NAME, INSIDE, BEFORE_EQUALS, BEFORE_VALUE };

struct state {
    enum stage stage;
    int depth;                /* of braces */
    enum ghc_counter counter; /* of the field being read; COUNTER_COUNT if it is of no use */
    bool is_time;
    struct sink *owner; /* of the sample */
    struct ghc_sample sample;
    struct ghc_sampler sampler;
};

static bool eat_field_name(struct state *state, struct text *cursor)
{
    struct text name = eat_while(cursor, is_word);
    state->is_time = text_ends(name, "_ns");
    name.len -= state->is_time ? strlen("_ns") : 0;
    if (!ghc_counter_find(name, state->is_time, &state->counter))
        state->counter = COUNTER_COUNT;
    return is_letter(text_first(name));
}

static bool eat_field_value(struct state *state, struct text *cursor)
{
    uint64_t value = 0;
    bool negative = eat_char(cursor, '-');
    if (!eat_u64(cursor, &value))
        return eat(cursor, "GCDetails");
    if (state->counter == COUNTER_COUNT || (negative && state->is_time))
        return true;
    ghc_sample_set(&state->sample, state->counter, value);
    return !negative && value <= VALUE_MAX;
}

/* Takes the next part of "name = value". */
static bool eat_field_part(struct state *state, struct text *cursor)
{
    switch (state->stage) {
    case INSIDE:
        state->stage = BEFORE_EQUALS;
        return eat_field_name(state, cursor);
    case BEFORE_EQUALS:
        state->stage = BEFORE_VALUE;
        return eat_char(cursor, '=');
    case BEFORE_VALUE:
        state->stage = INSIDE;
        return eat_field_value(state, cursor);
    default:
        return false;
    }
}

/* Reads until the record or the text ends. False at anything that does not belong in a record. */
static bool eat_record(struct state *state, struct text *cursor)
{
    for (eat_blanks(cursor); cursor->len; eat_blanks(cursor)) {
        if (state->stage <= INSIDE && eat_char(cursor, '{')) {
            state->stage = INSIDE;
            if (++state->depth > 2)
                return false;
        } else if (state->stage == INSIDE && eat_char(cursor, '}')) {
            if (--state->depth > 0)
                continue;
            struct state *owner = sink_state(state->owner);
            ghc_sampler_add(&owner->sampler, &state->sample, state->owner);
            state->stage = OUTSIDE;
            break;
        } else if (!(state->stage == INSIDE && eat_char(cursor, ',')) &&
                   !eat_field_part(state, cursor)) {
            return false;
        }
    }
    return true;
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = line->message;
    struct sink *named = NULL;
    while (state->stage != OUTSIDE || eat_through(&rest, "RTSStats")) {
        if (state->stage == OUTSIDE) {
            state->stage = AFTER_NAME;
            state->owner = named = named ? named : sink_for_named_pid(line, out);
            state->depth = 0;
            state->sample.known = 0;
        }
        struct text start = rest;
        if (eat_record(state, &rest)) {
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
    (void)out;
    const struct state *state = opaque;
    if (state->stage != OUTSIDE && state->sample.known)
        sink_cut_off(state->owner, "the file ends inside this RTSStats");
}

const struct format ghc_rtsstats_format = {
    .name = "ghc-rtsstats",
    .summary = "samples of GHC's counters, from getRTSStats >>= print",
    .runtime = &ghc_runtime,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"RTSStats", NULL},
    .feed = feed,
    .finish = finish,
};
