/* GHC's counters as prometheus-metrics-ghc and ekg export them. Each scrape is one sample. */
#include "base/mem.h"
#include "parsers/ghc/counters.h"
#include "parsers/runtimes.h"

enum { MILLISECONDS = 6, SECONDS = 9, MEGABYTE_SHIFT = 20 };

struct metric_name {
    const char *name;
    enum ghc_counter counter;
    int power; /* of ten, to reach the counter's unit */
    int shift; /* and of two */
};

static const struct metric_name ekg_names[] = {
    {.name = "num_gcs", .counter = COUNTER_GCS},
    {.name = "num_bytes_usage_samples", .counter = COUNTER_MAJORS},
    {.name = "bytes_allocated", .counter = COUNTER_ALLOCATED},
    {.name = "bytes_copied", .counter = COUNTER_COPIED},
    {.name = "cumulative_bytes_used", .counter = COUNTER_LIVE_SUM},
    {.name = "max_bytes_used", .counter = COUNTER_LIVE_MAX},
    {.name = "max_bytes_slop", .counter = COUNTER_SLOP_MAX},
    {.name = "peak_megabytes_allocated", .counter = COUNTER_HEAP_MAX, .shift = MEGABYTE_SHIFT},
    {.name = "gc_cpu_ms", .counter = COUNTER_GC_CPU, .power = MILLISECONDS},
    {.name = "gc_wall_ms", .counter = COUNTER_GC_WALL, .power = MILLISECONDS},
    {.name = "cpu_ms", .counter = COUNTER_CPU, .power = MILLISECONDS},
    {.name = "wall_ms", .counter = COUNTER_WALL, .power = MILLISECONDS},
    {.name = "init_wall_ms", .counter = COUNTER_STARTUP, .power = MILLISECONDS},
};

struct state {
    struct ghc_sample scrape;
    struct ghc_sampler sampler;
    bool ends_in_value; /* the file does, so that value may have lost digits */
};

static bool is_name_char(char c)
{
    return is_word(c) || c == '.';
}

static bool is_not_name_char(char c)
{
    return !is_name_char(c);
}

static bool drop_suffix(struct text *name, const char *suffix)
{
    if (!text_ends(*name, suffix))
        return false;
    name->len -= strlen(suffix);
    return true;
}

/* An application may put a namespace of its own in front. */
static bool look_up(struct text name, struct metric_name *found)
{
    drop_suffix(&name, "_total");
    if (eat_through(&name, "rts_gc_") || eat_through(&name, "rts.gc.")) {
        for (size_t i = 0; i < COUNT_OF(ekg_names); i++) {
            *found = ekg_names[i];
            if (text_equals(name, found->name))
                return true;
        }
        return false;
    }
    bool is_time = drop_suffix(&name, "_seconds");
    *found = (struct metric_name){.power = is_time ? SECONDS : 0};
    return eat_through(&name, "ghc_") && ghc_counter_find(name, is_time, &found->counter);
}

/* "{...}", where a quoted value may hold any character. */
static bool eat_labels(struct text *cursor, struct text *labels)
{
    *labels = text_head(*cursor, 0);
    if (!eat_char(cursor, '{'))
        return true;
    bool quoted = false;
    for (size_t i = 0; i < cursor->len; i++) {
        char c = cursor->ptr[i];
        if (c == '}' && !quoted) {
            *labels = text_head(*cursor, i);
            *cursor = text_drop(*cursor, i + 1);
            return true;
        }
        quoted ^= c == '"';
        i += c == '\\';
    }
    return false;
}

static void end_scrape(struct state *state, struct sink *out)
{
    ghc_sampler_add(&state->sampler, &state->scrape, out);
    state->scrape.known = 0;
}

/* rest is what follows the name. Without a number there, the line is a query or a comment. */
static void read_value(struct text name, struct text rest, const struct metric_name *metric,
                       const struct line *line, struct sink *out)
{
    struct text labels;
    struct decimal number;
    uint64_t value = 0;
    if (!eat_labels(&rest, &labels) || !eat_blanks(&rest))
        return;
    struct text written = rest;
    if (!eat_decimal(&rest, &number))
        return;
    if ((rest.len && !is_blank(rest.ptr[0])) || !decimal_scale(number, metric->power, &value) ||
        value > VALUE_MAX >> metric->shift || (metric->power == 0 && !decimal_is_whole(number))) {
        sink_damage(out, "expected a count or a time for %s, found %s", excerpt(name).text,
                    excerpt(written).text);
        return;
    }
    /* Labels tell the processes of a federated scrape apart. */
    if (labels.len)
        out = sink_for_name(out, labels);
    struct state *state = sink_state(out);
    if (ghc_sample_has(&state->scrape, metric->counter))
        end_scrape(state, out);
    state->ends_in_value = line->unterminated && rest.len == 0;
    if (!state->ends_in_value)
        ghc_sample_set(&state->scrape, metric->counter, value << metric->shift);
}

static enum feed_result feed(void *state, const struct line *line, struct sink *out)
{
    (void)state;
    struct text rest = line->message;
    if (text_contains(rest, "# HELP ") || text_contains(rest, "# TYPE "))
        return FEED_IDLE;
    while (rest.len) {
        eat_while(&rest, is_not_name_char);
        struct text name = eat_while(&rest, is_name_char);
        struct metric_name metric;
        if (look_up(name, &metric)) {
            read_value(name, rest, &metric, line, out);
            break;
        }
    }
    return FEED_IDLE;
}

/* Nothing marks a scrape's end, but one that has all that the last one had is whole. */
static void settle(void *opaque, struct sink *out)
{
    struct state *state = opaque;
    if (state->scrape.known == state->sampler.previous.known)
        end_scrape(state, out);
}

static void finish(void *opaque, struct sink *out)
{
    struct state *state = opaque;
    bool lacks_counters =
        state->scrape.known && state->sampler.previous.known & ~state->scrape.known;
    if (!lacks_counters)
        end_scrape(state, out);
    if (state->ends_in_value)
        sink_cut_off(out,
                     "the last value may be cut short, as no line end follows it, so %s is "
                     "left out",
                     lacks_counters ? "its scrape" : "it");
    else if (lacks_counters)
        sink_cut_off(out, "the last scrape lacks counters that the one before it has");
}

const struct format ghc_prometheus_format = {
    .name = "ghc-prometheus",
    .summary = "scrapes of GHC's counters, from prometheus-metrics-ghc or ekg",
    .runtime = &ghc_runtime,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"rts_gc_", "rts.gc.", "ghc_gcs", "ghc_gc_", "ghc_gcdetails",
                                      "ghc_major", "ghc_max", "ghc_allocated", "ghc_copied",
                                      "ghc_cumulative", "ghc_cpu", "ghc_elapsed", "ghc_init",
                                      "ghc_nonmoving", NULL},
    .feed = feed,
    .finish = finish,
    .settle = settle,
};
