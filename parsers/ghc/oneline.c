/* +RTS -t: a run's totals on one line, between "<<ghc:" and ":ghc>>". */
#include <math.h>

#include "base/mem.h"
#include "parsers/ghc/phrase.h"
#include "parsers/ghc/totals.h"
#include "parsers/runtimes.h"
#include "parsers/sink.h"

/* Matched by their words, since the nofib benchmarks print the same line with more fields. */
static const struct {
    const char *pattern;
    enum ghc_total totals[3];
} fields[] = {
    {"# bytes", {TOTAL_ALLOCATED}},
    {"# GCs", {TOTAL_COLLECTIONS}},
    {"#/# avg/max bytes residency (# samples)", {TOTAL_LIVE_MEAN, TOTAL_LIVE_MAX, TOTAL_MAJORS}},
    {"#M in use", {TOTAL_HEAP_MIB}},
    {"% INIT (% elapsed)", {TOTAL_INIT_CPU, TOTAL_INIT_WALL}},
    {"% MUT (% elapsed)", {TOTAL_MUTATOR_CPU, TOTAL_MUTATOR_WALL}},
    {"% GC (% elapsed)", {TOTAL_GC_CPU, TOTAL_GC_WALL}},
};

/* Returns a bit for each field that was found. */
static unsigned read_fields(struct text body, struct ghc_totals *totals)
{
    unsigned found = 0;
    while (body.len) {
        struct text field = text_trim(eat_field(&body, ','));
        double numbers[PHRASE_NUMBERS_MAX];
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            if (found >> i & 1 || text_ends(field, "GC work") ||
                !eat_phrase(&field, fields[i].pattern, numbers))
                continue;
            found |= 1U << i;
            for (size_t n = 0; n < COUNT_OF(fields[i].totals) && fields[i].totals[n]; n++)
                totals->values[fields[i].totals[n]] = numbers[n];
        }
    }
    return found;
}

static void read_run(struct text body, bool whole, const struct line *command, struct sink *out)
{
    struct ghc_totals totals;
    ghc_totals_clear(&totals);
    totals.never_has_exit = true;
    unsigned found = read_fields(body, &totals);
    if (isnan(totals.values[TOTAL_COLLECTIONS]) && isnan(totals.values[TOTAL_LIVE_MAX]))
        return;
    struct run *run = sink_run(out);
    if (command)
        totals.flags = ghc_command_take(command, run, out);
    ghc_totals_report(&totals, run);
    size_t missing = (size_t)__builtin_ctz(~found);
    if (missing < COUNT_OF(fields) && !whole)
        sink_cut_off(out, "expected \":ghc>>\" to end the statistics, but the line breaks off");
    else if (missing < COUNT_OF(fields))
        sink_damage(out, "expected a field like \"%s\", with numbers for # and %%, in %s",
                    fields[missing].pattern, excerpt(text_trim(body)).text);
    sink_end_run(out);
}

static enum feed_result feed(void *state, const struct line *line, struct sink *out)
{
    (void)state;
    struct text rest = line->message;
    if (!eat_through(&rest, "ghc: "))
        return FEED_IDLE;
    if (line->may_continue && text_contains(line->message, "<<ghc: ") &&
        !text_contains(rest, ":ghc"))
        return FEED_UNFINISHED;
    const struct line *command = line;
    for (bool more = true; more && !sink_failed(out); command = NULL) {
        struct text body = rest;
        more = eat_through(&rest, "ghc: ");
        if (more)
            body.len -= rest.len;
        read_run(body, text_contains(body, ":ghc"), command, out);
    }
    return FEED_IDLE;
}

const struct format ghc_oneline_format = {
    .name = "ghc-oneline",
    .summary = "GHC's line of totals from +RTS -t",
    .runtime = &ghc_runtime,
    .triggers = (const char *const[]){"<<ghc: ", "avg/max bytes", NULL},
    .feed = feed,
};
