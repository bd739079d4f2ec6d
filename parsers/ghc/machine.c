/* +RTS -t --machine-readable: a Haskell list of ("key", "value") pairs, with or without breaks. */
#include <math.h>

#include "base/mem.h"
#include "parsers/ghc/totals.h"
#include "parsers/runtimes.h"
#include "parsers/sink.h"

static const struct {
    const char *name;
    enum ghc_total total;
} keys[] = {
    {"bytes allocated", TOTAL_ALLOCATED},
    {"num_GCs", TOTAL_COLLECTIONS},
    {"average_bytes_used", TOTAL_LIVE_MEAN},
    {"max_bytes_used", TOTAL_LIVE_MAX},
    {"num_byte_usage_samples", TOTAL_MAJORS},
    {"peak_megabytes_allocated", TOTAL_HEAP_MIB},
    {"init_cpu_seconds", TOTAL_INIT_CPU},
    {"init_wall_seconds", TOTAL_INIT_WALL},
    {"mutator_cpu_seconds", TOTAL_MUTATOR_CPU},
    {"mutator_wall_seconds", TOTAL_MUTATOR_WALL},
    {"mut_cpu_seconds", TOTAL_MUTATOR_CPU},
    {"mut_wall_seconds", TOTAL_MUTATOR_WALL},
    {"GC_cpu_seconds", TOTAL_GC_CPU},
    {"GC_wall_seconds", TOTAL_GC_WALL},
    {"GC_sync_wall_seconds", TOTAL_SYNC_WALL},
    {"exit_cpu_seconds", TOTAL_EXIT_CPU},
    {"exit_wall_seconds", TOTAL_EXIT_WALL},
    {"total_cpu_seconds", TOTAL_CPU},
    {"total_wall_seconds", TOTAL_WALL},
    {"max_slop_bytes", TOTAL_SLOP_MAX},
    {"copied_bytes", TOTAL_COPIED},
    {"fragmentation_bytes", TOTAL_FRAGMENTATION},
    {"par_copied_bytes", TOTAL_PARALLEL_COPIED},
    {"cumulative_par_balanced_copied_bytes", TOTAL_BALANCED_COPIED},
    {"n_capabilities", TOTAL_CAPABILITIES},
    {"nonmoving_sync_wall_seconds", TOTAL_REMARK},
    {"nonmoving_sync_avg_pause_seconds", TOTAL_REMARK_MEAN},
    {"nonmoving_sync_max_pause_seconds", TOTAL_REMARK_MAX},
    {"nonmoving_concurrent_wall_seconds", TOTAL_CONCURRENT},
    {"nonmoving_concurrent_avg_pause_seconds", TOTAL_CONCURRENT_MEAN},
    {"nonmoving_concurrent_max_pause_seconds", TOTAL_CONCURRENT_MAX},
};

/* What follows "gen_N_". */
static const char *const generation_keys[GENERATION_TOTAL_COUNT] = {
    [GENERATION_COLLECTIONS] = "collections",     [GENERATION_CPU] = "cpu_seconds",
    [GENERATION_WALL] = "wall_seconds",           [GENERATION_PAUSE_MEAN] = "avg_pause_seconds",
    [GENERATION_PAUSE_MAX] = "max_pause_seconds",
};

struct state {
    bool open;
    struct run *run; /* of the open block, once that has GC data */
    struct ghc_totals totals;
};

struct pair {
    bool starts_line;
    bool opens_list;
    struct text key;
    struct text value;
};

/* One that is logged inside a JSON string has its quotes escaped. */
static bool eat_string(struct text *cursor, struct text *string)
{
    enum { STRING_BYTES_MAX = 400 };
    eat_blanks(cursor);
    eat_char(cursor, '\\');
    if (!eat_char(cursor, '"'))
        return false;
    const char *end = text_find(text_head(*cursor, STRING_BYTES_MAX), "\"");
    if (!end)
        return false;
    *string = text_between(cursor->ptr, end);
    *cursor = text_drop(*cursor, string->len + 1);
    string->len -= text_ends(*string, "\\");
    *string = text_trim(*string);
    eat_blanks(cursor);
    return true;
}

static enum ghc_total total_of(struct text key)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equals(key, keys[i].name))
            return keys[i].total;
    }
    return TOTAL_NONE;
}

/* Where the key's value goes, or NULL if gcplot has no use for it. */
static double *slot_of(struct ghc_totals *totals, struct text key, struct sink *out)
{
    uint64_t generation = 0;
    if (!eat(&key, "gen_")) {
        enum ghc_total total = total_of(key);
        return total == TOTAL_NONE ? NULL : &totals->values[total];
    }
    if (!eat_u64(&key, &generation) || !eat_char(&key, '_'))
        return NULL;
    for (size_t i = 0; i < GENERATION_TOTAL_COUNT; i++) {
        if (!text_equals(key, generation_keys[i]))
            continue;
        if (generation < GENERATIONS_MAX)
            return &ghc_totals_generation(totals, (int)generation)[i];
        sink_fail(out, "more than %d generations, which is the limit", GENERATIONS_MAX);
    }
    return NULL;
}

static void store(struct state *state, const struct pair *pair, struct sink *out)
{
    double *slot = slot_of(&state->totals, pair->key, out);
    /* The nonmoving collector's averages divide by a count that may be 0. */
    if (!slot || (text_contains(pair->key, "_avg_") &&
                  (text_ends(pair->value, "nan") || text_ends(pair->value, "inf"))))
        return;
    bool is_time = text_ends(pair->key, "_seconds");
    struct text rest = pair->value;
    struct decimal value;
    if (!eat_decimal(&rest, &value) || rest.len || !ghc_value_is_possible(value, is_time)) {
        sink_damage(out, "expected %s for %s, found %s", is_time ? "seconds" : "a whole number",
                    excerpt(pair->key).text, excerpt(pair->value).text);
    } else if (isnan(*slot)) {
        *slot = decimal_double(value, 0);
    } else if (*slot != decimal_double(value, 0)) {
        sink_damage(out, "%s has two values in one list: did two processes write at once?",
                    excerpt(pair->key).text);
    }
}

static void close_block(struct state *state, bool whole, struct sink *out)
{
    if (state->run) {
        state->totals.generations_ended = state->totals.never_has_exit = whole;
        ghc_totals_report(&state->totals, state->run);
        if (!whole)
            sink_cut_off(out, "expected \"]\" to end the list of statistics, but it breaks off");
        sink_end_run(out);
    }
    state->open = false;
    state->run = NULL;
}

static void take_pair(struct state *state, const struct pair *pair, const struct line *line,
                      struct sink *out)
{
    enum ghc_total total = total_of(pair->key);
    if (state->open && total == TOTAL_ALLOCATED &&
        (pair->opens_list || !isnan(state->totals.values[total])))
        close_block(state, false, out);
    if (!state->open) {
        if (total == TOTAL_NONE && !text_starts(pair->key, "gen_"))
            return;
        ghc_totals_clear(&state->totals);
        state->open = true;
    }
    store(state, pair, out);
    if (!state->run && ghc_totals_tell_of_gc(&state->totals)) {
        state->run = sink_run(out);
        if (pair->starts_line)
            state->totals.flags = ghc_command_take(line, state->run, out);
    }
}

/* Moves past the next whole pair. */
static bool eat_pair(const struct state *state, struct text *cursor, struct pair *pair,
                     struct sink *out)
{
    while (cursor->len) {
        pair->opens_list = text_ends(text_trim(eat_field(cursor, '(')), "[");
        struct text rest = *cursor;
        if (!eat_string(&rest, &pair->key))
            continue;
        if (eat_char(&rest, ',') && eat_string(&rest, &pair->value) && eat_char(&rest, ')')) {
            *cursor = rest;
            return true;
        }
        if (state->run && (total_of(pair->key) != TOTAL_NONE || text_starts(pair->key, "gen_")))
            sink_damage(out, "expected a quoted value and \")\" after %s", excerpt(pair->key).text);
    }
    return false;
}

/* A bracket on its own, perhaps behind a prefix; not the end of another program's "[ ok ]". */
static bool is_end_of_list(struct text message)
{
    message = text_trim(message);
    size_t depth = 0;
    for (size_t i = 0; i + 1 < message.len; i++) {
        if (message.ptr[i] == '[')
            depth++;
        else if (message.ptr[i] == ']' && depth)
            depth--;
    }
    return depth == 0 && text_ends(message, "]");
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = line->message;
    struct pair pair;
    bool has_pairs = false;
    while (!sink_failed(out) && eat_pair(state, &rest, &pair, out)) {
        pair.starts_line = !has_pairs;
        has_pairs = true;
        take_pair(state, &pair, line, out);
        eat_blanks(&rest);
        eat(&rest, "\\n ");
        if (eat_char(&rest, ']'))
            close_block(state, true, out);
    }
    if (!has_pairs && is_end_of_list(line->message))
        close_block(state, true, out);
    return state->open ? FEED_OPEN : FEED_IDLE;
}

static void finish(void *opaque, struct sink *out)
{
    close_block(opaque, false, out);
}

const struct format ghc_machine_format = {
    .name = "ghc-machine",
    .summary = "GHC's totals from +RTS -t --machine-readable",
    .runtime = &ghc_runtime,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"bytes allocated", "num_GCs", "_bytes_used", "_wall_seconds",
                                      "GC_cpu_seconds", "gen_0_collections", NULL},
    .feed = feed,
    .finish = finish,
};
