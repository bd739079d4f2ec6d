/*
 * gc.get_stats() as print, pprint, json or a logger writes it: a list of three dicts of cumulative
 * counters. The list may span lines, and its "[" may have passed before any key wakes the parser,
 * so reading starts at a key and the closing "]" is what proves the list.
 */
#include "parsers/named_pid.h"
#include "parsers/runtimes.h"

enum { GENERATIONS = 3, FOREIGN_LINES_MAX = 20, LEAD_BYTES_MAX = 200 };

enum key { KEY_COLLECTIONS, KEY_COLLECTED, KEY_UNCOLLECTABLE, KEY_CANDIDATES, KEY_DURATION, KEYS };

static const struct {
    const char *name;
    enum quantity quantity;
    enum statistic statistic;
    int power;
} keys[KEYS] = {
    [KEY_COLLECTIONS] = {"collections", Q_COLLECTIONS, STAT_NONE, 0},
    [KEY_COLLECTED] = {"collected", Q_COLLECTED, STAT_TOTAL, 0},
    [KEY_UNCOLLECTABLE] = {"uncollectable", Q_UNCOLLECTABLE, STAT_TOTAL, 0},
    [KEY_CANDIDATES] = {"candidates", Q_EXAMINED, STAT_TOTAL, 0},
    [KEY_DURATION] = {"duration", Q_PAUSE, STAT_TOTAL, 9},
};

#define BIT(key) (1U << (key))
#define REQUIRED (BIT(KEY_COLLECTIONS) | BIT(KEY_COLLECTED))

struct sample {
    unsigned known[GENERATIONS];
    uint64_t raw[GENERATIONS][KEYS];
    int count; /* of dicts that have been closed */
    bool has_bad_value;
    int64_t time_ns;
};

enum expecting { EXPECT_NOTHING, EXPECT_PAIR, EXPECT_DICT_END, EXPECT_LIST_END, EXPECT_DICT };

struct state {
    enum expecting expecting;
    struct sample sample;
    struct sink *owner;        /* of the sample */
    char lead[LEAD_BYTES_MAX]; /* before it on its first line: a logger may repeat that on all */
    size_t lead_len;
    int foreign_lines;
    bool has_events; /* a line had the times of a single collection */

    struct sample previous; /* of this sink's own process, whichever sink read it */
};

/* Inside a JSON log's message, quotes and line ends are escaped. */
static bool eat_quote(struct text *cursor)
{
    return eat_char(cursor, '\'') || eat_char(cursor, '"') || eat(cursor, "\\\"");
}

static void skip_space(struct text *cursor)
{
    while (eat_blanks(cursor) || eat(cursor, "\\n"))
        continue;
}

/* "'collected': ". *key is KEYS for one that is not known. */
static bool eat_key(struct text *cursor, enum key *key)
{
    struct text rest = *cursor;
    if (!eat_quote(&rest))
        return false;
    struct text name = eat_while(&rest, is_word);
    if (!eat_quote(&rest) || !eat_char(&rest, ':'))
        return false;
    eat_blanks(&rest);
    for (*key = 0; *key < KEYS && !text_equals(name, keys[*key].name);)
        ++*key;
    *cursor = rest;
    return true;
}

static bool is_in_value(char c)
{
    return c != ',' && c != '}' && c != '{' && c != '[' && c != ':';
}

/* Some log shippers quote every value. */
static bool read_value(struct text text, enum key key, uint64_t *raw)
{
    struct decimal value;
    bool quoted = eat_quote(&text);
    if (!eat_decimal(&text, &value) || (quoted && !eat_quote(&text)))
        return false;
    skip_space(&text);
    return text.len == 0 && decimal_scale(value, keys[key].power, raw) && *raw <= VALUE_MAX &&
           (keys[key].power || decimal_is_whole(value));
}

static bool take_pair(struct sample *sample, struct text *cursor)
{
    enum key key = KEYS;
    if (!eat_key(cursor, &key))
        return false;
    struct text value = eat_while(cursor, is_in_value);
    if (key == KEYS || sample->count >= GENERATIONS)
        return true;
    sample->has_bad_value |= !read_value(value, key, &sample->raw[sample->count][key]) ||
                             sample->known[sample->count] & BIT(key);
    sample->known[sample->count] |= BIT(key);
    return true;
}

static bool has_restarted(const struct sample *before, const struct sample *now)
{
    for (int generation = 0; generation < before->count; generation++) {
        for (enum key key = 0; key < KEYS; key++) {
            if (before->known[generation] & now->known[generation] & BIT(key) &&
                now->raw[generation][key] < before->raw[generation][key])
                return true;
        }
    }
    return false;
}

static void add_sample(const struct sample *sample, const struct line *line, struct sink *out)
{
    struct state *state = sink_state(out);
    if (has_restarted(&state->previous, sample))
        sink_end_run(out);
    state->previous = *sample;
    struct run *run = sink_run(out);
    int64_t time_ns = sink_time(out, line);
    intervals_add(&run->intervals, time_ns == TIME_NONE ? sample->time_ns : time_ns);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        for (enum key key = 0; key < KEYS; key++) {
            enum quantity quantity = keys[key].quantity;
            if (sample->known[generation] & BIT(key))
                run_report_counter(
                    run, metric_of(generation, quantity, keys[key].statistic),
                    quantity_from_raw(quantity, (double)sample->raw[generation][key]));
        }
    }
}

static bool is_generation(const struct sample *sample, int generation)
{
    return (sample->known[generation] & REQUIRED) == REQUIRED;
}

/* One dict alone may be anything; a second begun in the same list makes it a broken sample. */
static void abandon(struct state *state, struct sink *out)
{
    const struct sample *sample = &state->sample;
    if (is_generation(sample, 0) && sample->known[1])
        sink_damage(out, "expected gc.get_stats() to be a list of three dicts of counts");
    else if (is_generation(sample, 0) && state->has_events)
        sink_explain_empty(out, "no GC data: gcplot does not read gcmon's JSON lines; "
                                "gcplot record -- COMMAND gives every collection too");
    else if (is_generation(sample, 0) && sample->count)
        sink_explain_empty(out, "no GC data: a dict of gc.get_stats() does not say which "
                                "generation it is of; print the whole list");
    state->expecting = EXPECT_NOTHING;
}

static void close_list(struct state *state, const struct line *line, struct sink *out)
{
    const struct sample *sample = &state->sample;
    if (sample->count != GENERATIONS || sample->has_bad_value || !is_generation(sample, 0) ||
        !is_generation(sample, 1) || !is_generation(sample, 2)) {
        abandon(state, out);
        return;
    }
    add_sample(sample, line, state->owner);
    state->expecting = EXPECT_NOTHING;
}

/* Takes one token. Formatters leave a comma before a closing bracket. */
static bool step(struct state *state, struct text *cursor, const struct line *line,
                 struct sink *out)
{
    enum expecting now = state->expecting;
    bool in_dict = now == EXPECT_PAIR || now == EXPECT_DICT_END;
    if (now == EXPECT_PAIR && take_pair(&state->sample, cursor)) {
        state->expecting = EXPECT_DICT_END;
    } else if ((now == EXPECT_DICT_END || now == EXPECT_LIST_END) && eat_char(cursor, ',')) {
        state->expecting = in_dict ? EXPECT_PAIR : EXPECT_DICT;
    } else if (in_dict && eat_char(cursor, '}')) {
        state->sample.count += state->sample.count <= GENERATIONS;
        state->expecting = EXPECT_LIST_END;
    } else if (now == EXPECT_DICT && eat_char(cursor, '{')) {
        state->expecting = EXPECT_PAIR;
    } else if (!in_dict && eat_char(cursor, ']')) {
        close_list(state, line, out);
    } else {
        return false;
    }
    return true;
}

/* Moves to the next pair with a known key, unless there is none. */
static bool find_pair(struct text *cursor)
{
    for (struct text rest = *cursor; rest.len; rest = text_drop(rest, 1)) {
        struct text pair = rest;
        enum key key = KEYS;
        if (eat_key(&pair, &key) && key != KEYS) {
            *cursor = rest;
            return true;
        }
    }
    return false;
}

static void keep_lead(struct state *state, struct text lead)
{
    if (lead.len > LEAD_BYTES_MAX)
        lead.len = 0;
    while (text_ends(lead, " ") || text_ends(lead, "[") || text_ends(lead, "{"))
        lead.len--;
    memcpy(state->lead, lead.ptr, lead.len);
    state->lead_len = lead.len;
}

/* Its digits may differ, as they are often a time. */
static struct text without_lead(const struct state *state, struct text message)
{
    if (state->expecting == EXPECT_NOTHING || message.len < state->lead_len)
        return message;
    for (size_t i = 0; i < state->lead_len; i++) {
        char c = message.ptr[i];
        if (c != state->lead[i] && !(is_digit(c) && is_digit(state->lead[i])))
            return message;
    }
    return text_drop(message, state->lead_len);
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = without_lead(state, line->message);
    struct sink *named = NULL;
    bool has_tokens = false;
    for (skip_space(&rest); rest.len; skip_space(&rest)) {
        if (state->expecting != EXPECT_NOTHING && step(state, &rest, line, out)) {
            has_tokens = true;
            state->foreign_lines = 0;
            continue;
        }
        bool starts_again = find_pair(&rest);
        bool is_broken =
            has_tokens ? !line->unterminated : ++state->foreign_lines > FOREIGN_LINES_MAX;
        if (state->expecting != EXPECT_NOTHING && (starts_again || is_broken))
            abandon(state, out);
        if (!starts_again)
            break;
        if (!named) {
            named = sink_for_named_pid(line, out);
            state->has_events = text_contains(line->message, "\"ts_start\"");
        }
        state->owner = named;
        keep_lead(state, text_between(line->message.ptr, rest.ptr));
        state->sample = (struct sample){.time_ns = sink_time(state->owner, line)};
        state->expecting = EXPECT_PAIR;
    }
    return state->expecting == EXPECT_NOTHING ? FEED_IDLE : FEED_OPEN;
}

static void finish(void *opaque, struct sink *out)
{
    struct state *state = opaque;
    const struct sample *sample = &state->sample;
    if (state->expecting == EXPECT_NOTHING)
        return;
    bool is_lone_dict = sample->count == 1 && state->expecting == EXPECT_LIST_END;
    if (!is_lone_dict && (is_generation(sample, 0) || sink_listed_run(state->owner)))
        sink_cut_off(state->owner, "the file ends inside a list from gc.get_stats()");
    else
        abandon(state, out);
}

const struct format cpython_get_stats_format = {
    .name = "cpython-get-stats",
    .summary = "CPython's gc.get_stats(), printed once or as repeated samples",
    .runtime = &cpython_runtime,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"collections'", "collections\"", "collections\\",
                                      "collected'", "collected\"", "collected\\", "candidates'",
                                      "candidates\"", "candidates\\", "uncollectable'",
                                      "uncollectable\"", "uncollectable\\", NULL},
    .feed = feed,
    .finish = finish,
};
