/* +RTS -s: the summary at exit, or whichever of its lines someone pasted. */
#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/ghc/phrase.h"
#include "parsers/ghc/rows.h"
#include "parsers/ghc/totals.h"
#include "parsers/runtimes.h"
#include "parsers/sink.h"

/* In the order of printing: a line from no later than the last begins another summary. */
enum place {
    AT_ALLOCATED,
    AT_COPIED,
    AT_RESIDENCY,
    AT_SLOP,
    AT_MEMORY,
    AT_GENERATIONS,
    AT_REMARKS = AT_GENERATIONS + GENERATIONS_MAX,
    AT_CONCURRENT,
    AT_BALANCE,
    AT_TASKS,
    AT_INIT,
    AT_MUTATOR,
    AT_GC,
    AT_SYNC,
    AT_PROFILING,
    AT_EXIT,
    AT_TOTAL,
};

/* The unit of memory is the only sign of the version. */
enum era { ERA_ANY, ERA_TO_8_8, ERA_FROM_9_6 };

static const struct row {
    const char *pattern;
    enum place place;
    enum ghc_total totals[PHRASE_NUMBERS_MAX];
    enum era era;
} rows[] = {
    {"# bytes allocated in the heap", AT_ALLOCATED, .totals = {TOTAL_ALLOCATED}},
    {"# bytes copied during GC", AT_COPIED, .totals = {TOTAL_COPIED}},
    {"# bytes maximum residency (# sample", AT_RESIDENCY, .totals = {TOTAL_LIVE_MAX, TOTAL_MAJORS}},
    {"# bytes maximum residency", AT_RESIDENCY, .totals = {TOTAL_LIVE_MAX}},
    {"# bytes maximum slop", AT_SLOP, .totals = {TOTAL_SLOP_MAX}},
    {"# MiB total memory in use (# MiB lost",
     AT_MEMORY,
     {TOTAL_HEAP_MIB, TOTAL_FRAGMENTATION_MIB},
     ERA_FROM_9_6},
    {"# MiB total memory in use (# MB lost", AT_MEMORY,
     .totals = {TOTAL_HEAP_MIB, TOTAL_FRAGMENTATION_MIB}},
    {"# MiB total memory in use", AT_MEMORY, .totals = {TOTAL_HEAP_MIB}},
    {"# MB total memory in use (# MB lost",
     AT_MEMORY,
     {TOTAL_HEAP_MIB, TOTAL_FRAGMENTATION_MIB},
     ERA_TO_8_8},
    {"# MB total memory in use", AT_MEMORY, {TOTAL_HEAP_MIB}, ERA_TO_8_8},
    {"Gen # # colls, # par %s %s %s %s", AT_GENERATIONS, .totals = {TOTAL_NONE}},
    {"Generation #: # collections, # parallel, %s, %s", AT_GENERATIONS, .totals = {TOTAL_NONE}},
    {"syncs, %s %s %s", AT_REMARKS, .totals = {TOTAL_REMARK, TOTAL_REMARK_MEAN, TOTAL_REMARK_MAX}},
    {"concurrent, %s %s %s %s", AT_CONCURRENT,
     .totals = {TOTAL_NONE, TOTAL_CONCURRENT, TOTAL_CONCURRENT_MEAN, TOTAL_CONCURRENT_MAX}},
    {"Parallel GC work balance: %", AT_BALANCE, .totals = {TOTAL_BALANCE_PERCENT}},
    {"total), using -N#)", AT_TASKS, .totals = {TOTAL_CAPABILITIES}},
    {"INIT time %s ( %s elapsed)", AT_INIT, .totals = {TOTAL_INIT_CPU, TOTAL_INIT_WALL}},
    {"MUT time %s ( %s elapsed)", AT_MUTATOR, .totals = {TOTAL_MUTATOR_CPU, TOTAL_MUTATOR_WALL}},
    {"GC time %s ( %s elapsed)", AT_GC, .totals = {TOTAL_GC_CPU, TOTAL_GC_WALL}},
    {"GC SYNC time ( %s elapsed)", AT_SYNC, .totals = {TOTAL_SYNC_WALL}},
    {"PROF time %s ( %s elapsed)", AT_PROFILING, .totals = {TOTAL_NONE, TOTAL_PROFILING_WALL}},
    {"EXIT time %s ( %s elapsed)", AT_EXIT, .totals = {TOTAL_EXIT_CPU, TOTAL_EXIT_WALL}},
    {"Total time %s ( %s elapsed)", AT_TOTAL, .totals = {TOTAL_CPU, TOTAL_WALL}},
};

struct state {
    bool open;
    bool is_interleaved;
    int first_place;
    int last_place;
    enum era era;
    struct run *run; /* of the open summary, once that has GC data */
    struct ghc_totals totals;
};

/* A heap is always larger than what is live in it. */
static void drop_false_memory(struct state *state)
{
    double *values = state->totals.values;
    if (state->era != ERA_TO_8_8 ||
        values[TOTAL_HEAP_MIB] != floor(values[TOTAL_LIVE_MAX] / GHC_MEGABLOCK))
        return;
    values[TOTAL_HEAP_MIB] = values[TOTAL_FRAGMENTATION_MIB] = NAN;
    run_warn(state->run, "\"total memory in use\" only repeats the residency, as in GHC 8.6 and "
                         "8.8, so the heap's size is left out; +RTS -t prints the true one");
}

/* The table of generations repeats the count of major collections and the time in all. */
static bool disagrees_with_itself(const struct ghc_totals *totals)
{
    const double rounding_s = 0.01;
    const double slack = 1.1;
    int count = totals->generation_count;
    if (count < 2 || !totals->generations_ended)
        return false;
    double sum_s = 0;
    for (int generation = 0; generation < count; generation++)
        sum_s += totals->generations[generation][GENERATION_WALL];
    double stated_s = totals->values[TOTAL_GC_WALL];
    /* The table includes the time of heap profiling, and "GC time" does not. */
    bool is_profiled = !isnan(totals->values[TOTAL_PROFILING_WALL]);
    return stated_s > sum_s * slack + count * rounding_s ||
           (sum_s > stated_s * slack + count * rounding_s && !is_profiled) ||
           fabs(totals->values[TOTAL_MAJORS] -
                totals->generations[count - 1][GENERATION_COLLECTIONS]) > 1;
}

/* The summary joined the rows before it at its first line, and only its whole can disprove that. */
static void leave_foreign_rows(struct state *state, struct sink *out)
{
    if (!ghc_trace_contradicts(state->run, &state->totals))
        return;
    if (state->run != sink_listed_run(out)) {
        run_warn(state->run, "the rows contradict the summary, which may be another process's");
        return;
    }
    struct strings *formats = &state->run->formats;
    free(formats->items[--formats->count]);
    sink_end_run(out);
    state->run = sink_run(out);
}

static void doubt_figures(struct run *run)
{
    for (size_t i = 0; i < run->totals.count; i++)
        run->totals.items[i].partial = true;
    run_warn(run, "these lines do not fit together as one summary, so the figures may be of "
                  "different processes; +RTS -sFILE keeps them apart");
}

static void close_summary(struct state *state, struct sink *out)
{
    if (state->run) {
        state->totals.generations_ended = state->last_place >= AT_REMARKS;
        leave_foreign_rows(state, out);
        drop_false_memory(state);
        state->totals.concurrent_is_sound = state->era == ERA_FROM_9_6;
        ghc_totals_report(&state->totals, state->run);
        if (state->is_interleaved || disagrees_with_itself(&state->totals))
            doubt_figures(state->run);
        ghc_trace_reconcile(state->run);
    }
    state->open = false;
    state->run = NULL;
}

static void list_run(struct state *state, const struct line *line, struct sink *out)
{
    const struct run *current = sink_listed_run(out);
    if (current && (!ghc_trace_awaits_summary(current, state->totals.values[TOTAL_ALLOCATED]) ||
                    ghc_command_precedes(line)))
        sink_end_run(out);
    state->run = sink_run(out);
    state->totals.flags = ghc_command_take(line, state->run, out);
}

static void store_generation(struct ghc_totals *totals, const double *numbers)
{
    enum { NUMBER, COLLECTIONS, PARALLEL, CPU, WALL, MEAN, MAX };
    const double half_step_s = 0.00005;
    double *own = ghc_totals_generation(totals, (int)numbers[NUMBER]);
    own[GENERATION_COLLECTIONS] = numbers[COLLECTIONS];
    own[GENERATION_CPU] = numbers[CPU];
    own[GENERATION_WALL] = numbers[WALL];
    own[GENERATION_PAUSE_MAX] = numbers[MAX];
    own[GENERATION_PAUSE_MEAN] = numbers[MEAN];
    /* The printed mean often has a single digit. The total has more, if the two agree. */
    double mean = numbers[COLLECTIONS] > 0 ? numbers[WALL] / numbers[COLLECTIONS] : NAN;
    if (fabs(mean - numbers[MEAN]) < half_step_s)
        own[GENERATION_PAUSE_MEAN] = fmin(mean, numbers[MAX]);
}

static void take_row(struct state *state, const struct row *row, const double *numbers,
                     const struct line *line, struct sink *out)
{
    int place = (int)row->place;
    if (row->place == AT_GENERATIONS) {
        if (numbers[0] >= GENERATIONS_MAX) {
            sink_fail(out, "more than %d generations, which is the limit", GENERATIONS_MAX);
            return;
        }
        place += (int)numbers[0];
    }
    /* Like pastes begin alike. A line that repeats one from the middle is a second writer's. */
    bool interleaves = state->open && place > state->first_place && place <= state->last_place;
    state->is_interleaved |= interleaves;
    /* Other rows end a pasted part, but a summary that began at the top goes on among them. */
    bool is_overtaken =
        state->run && state->run != sink_listed_run(out) && state->first_place != AT_ALLOCATED;
    if (place <= state->last_place || is_overtaken)
        close_summary(state, out);
    if (!state->open) {
        state->is_interleaved = interleaves;
        state->first_place = place;
        ghc_totals_clear(&state->totals);
        state->era = ERA_ANY;
        state->open = true;
    }
    state->last_place = place;
    if (row->era != ERA_ANY)
        state->era = row->era;
    if (row->place == AT_GENERATIONS)
        store_generation(&state->totals, numbers);
    for (size_t i = 0; i < PHRASE_NUMBERS_MAX; i++)
        state->totals.values[row->totals[i]] = numbers[i];
    if (!state->run && ghc_totals_tell_of_gc(&state->totals))
        list_run(state, line, out);
    if (row->place == AT_TOTAL)
        close_summary(state, out);
}

static const struct row *eat_row(struct text *cursor, double *numbers)
{
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (*row->pattern != (is_digit(text_first(*cursor)) ? '#' : text_first(*cursor)))
            continue;
        for (size_t i = 0; i < PHRASE_NUMBERS_MAX; i++)
            numbers[i] = NAN;
        /* Before GHC 7.6 the balance was a ratio of another kind, without a percent sign. */
        if (eat_phrase(cursor, row->pattern, numbers) &&
            (row->place != AT_BALANCE || eat_char(cursor, '%')))
            return row;
    }
    return NULL;
}

/* Whether a line that matched no row was meant to be one. */
static bool has_words_of_row(const struct state *state, struct text message)
{
    static const char *const words[] = {" bytes copied during GC", " bytes maximum ",
                                        " total memory in use", " colls, "};
    static const char *const phases[] = {"INIT time", "MUT time", "GC time", "EXIT time",
                                         "Total time"};
    if (text_ends(message, " bytes allocated in the heap"))
        return is_digit(text_first(message)) || text_first(message) == '-';
    for (size_t i = 0; state->run && i < COUNT_OF(words); i++) {
        if (text_contains(message, words[i]))
            return true;
    }
    for (size_t i = 0; state->run && i < COUNT_OF(phases); i++) {
        if (eat_phrase(&message, phases[i], NULL))
            return true;
    }
    return false;
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    struct text rest = line->message;
    struct line place = *line;
    bool matched = false;
    do {
        double numbers[PHRASE_NUMBERS_MAX];
        /* Concurrent work is not the "GC time" that its line ends with. */
        if (eat_phrase(&rest, "CONC GC time", NULL))
            continue;
        const struct row *row = eat_row(&rest, numbers);
        if (row) {
            take_row(state, row, numbers, &place, out);
            place.previous = text_of("");
            matched = true;
        }
    } while (!sink_failed(out) && phrase_next_start(&rest));
    if (!matched && has_words_of_row(state, line->message))
        sink_damage(out, "expected a line of the +RTS -s summary with its numbers, found %s",
                    excerpt(line->message).text);
    return FEED_IDLE;
}

static void finish(void *opaque, struct sink *out)
{
    close_summary(opaque, out);
}

const struct format ghc_summary_format = {
    .name = GHC_SUMMARY_NAME,
    .summary = "GHC's summary from +RTS -s, or part of one",
    .runtime = &ghc_runtime,
    .family = "ghc-trace",
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"allocated in the heap", "copied during GC", "bytes maximum",
                                      "total memory in use", " colls,", " syncs,", "concurrent,",
                                      ", using -N", "work balance: ", "s elapsed)", NULL},
    .feed = feed,
    .finish = finish,
};
