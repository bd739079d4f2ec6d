#include "record/transcript.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/input/router.h"

/* A collection's lines come together, so after this long its row is whole. */
#define SETTLE_NS (200 * NS_PER_MS)

struct transcript *transcript_open(struct launch *launch, enum runtime runtime, int64_t pid,
                                   const char *label, int64_t begin_ns)
{
    struct transcript *transcript = mem_zeroed(1, sizeof *transcript);
    transcript->launch = launch;
    transcript->journal = launch->journal;
    transcript->runtime = runtime;
    transcript->pid = pid;
    transcript->label = mem_string(label);
    transcript->begin_ns = begin_ns;
    intake_init(&transcript->intake, "the runtime's log", &transcript->dataset);
    transcript->intake.keeps_arguments = launch->options->keeps_arguments;
    transcript->router = router_create(&transcript->intake, NULL);
    return transcript;
}

void transcript_feed(struct transcript *transcript, struct text line, int64_t arrival_ns)
{
    struct line split = {
        .text = line,
        .message = line,
        .prefix = {.time_ns = arrival_ns - transcript->begin_ns,
                   .clock = {.kind = CLOCK_ELAPSED},
                   .pid = PID_NONE},
        .number = ++transcript->line_count,
        .previous = buf_text(&transcript->previous),
    };
    eat_blanks(&split.message);
    router_feed_split(transcript->router, &split);
    buf_truncate(&transcript->previous, 0);
    buf_add(&transcript->previous, line);
    transcript->arrival_ns = arrival_ns;
}

/* The first at or after *index that is of the runtime, or NULL. */
static struct run *next_run(const struct transcript *transcript, size_t *index)
{
    while (*index < transcript->dataset.runs.count) {
        struct run *run = transcript->dataset.runs.items[(*index)++];
        if (run->runtime == transcript->runtime)
            return run;
    }
    return NULL;
}

static struct journal_run declare(const struct transcript *transcript, int64_t pid)
{
    return journal_begin_run(transcript->journal, transcript->runtime, pid,
                             text_of(transcript->label), transcript->begin_ns);
}

static void declare_once(struct transcript *transcript)
{
    if (!transcript->declared)
        transcript->run = declare(transcript, transcript->pid);
    transcript->declared = true;
}

void transcript_save_rows(struct transcript *transcript)
{
    declare_once(transcript);
    const struct run *run = next_run(transcript, &(size_t){0});
    if (!run || run->records.count == transcript->rows_saved)
        return;
    intake_settle(&transcript->intake);
    bool last_is_whole = monotonic_ns() - transcript->arrival_ns > SETTLE_NS;
    journal_add_rows(transcript->journal, transcript->run, run, &transcript->rows_saved,
                     run->records.count - !last_is_whole);
}

struct run *transcript_end(struct transcript *transcript)
{
    if (transcript->router) {
        router_destroy(transcript->router);
        transcript->router = NULL;
        intake_close(&transcript->intake);
    }
    if (!next_run(transcript, &(size_t){0}))
        dataset_add(&transcript->dataset, run_create(transcript->runtime, ""));
    struct run *run = next_run(transcript, &(size_t){0});
    if (transcript->intake.damage_count) {
        run->sampled = true;
        run_warn(run, "%s", transcript->intake.damage.message);
    }
    return run;
}

/* A process whose pid is not known may still have told its CPU time itself. */
static void account_for(const struct transcript *transcript, struct journal_run saved,
                        const struct run *run, bool is_first)
{
    struct launch *launch = transcript->launch;
    struct usage usage =
        descendants_usage(&launch->descendants, is_first ? transcript->pid : PID_NONE);
    const struct figure *cpu = figures_find(&run->totals, metric_plain(Q_CPU));
    if (cpu && isnan(usage.peak_bytes))
        usage = (struct usage){cpu->value, NAN, cpu->partial};
    accounts_add(&launch->accounts, transcript->journal, saved, usage,
                 is_first && transcript->is_commands_own);
}

void transcript_save(struct transcript *transcript, const struct run *better, int64_t end_ns)
{
    struct journal *journal = transcript->journal;
    transcript_end(transcript);
    declare_once(transcript);
    size_t index = 0;
    const struct run *run = next_run(transcript, &index);
    journal_add_rest(journal, transcript->run, better && !transcript->rows_saved ? better : run,
                     transcript->rows_saved);
    account_for(transcript, transcript->run, run, true);
    if (end_ns != TIME_NONE)
        journal_end_run(journal, transcript->run, end_ns);
    else
        journal_abandon_run(journal, transcript->run);
    /* The parser may have found other processes in the log. Their ends were not measured. */
    while ((run = next_run(transcript, &index))) {
        struct journal_run other = declare(transcript, PID_NONE);
        journal_add_rest(journal, other, run, 0);
        account_for(transcript, other, run, false);
        journal_end_run(journal, other, TIME_NONE);
    }
}

void transcript_destroy(struct transcript *transcript)
{
    transcript_end(transcript);
    dataset_free(&transcript->dataset);
    buf_free(&transcript->previous);
    free(transcript->label);
    free(transcript);
}
