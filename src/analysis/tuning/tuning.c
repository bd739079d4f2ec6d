#include "analysis/tuning/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/analysis.h"
#include "base/mem.h"
#include "base/utf8.h"

struct candidate *tuning_candidate(struct tuning *tuning, const char *setting)
{
    for (size_t i = 0; i < tuning->count; i++) {
        if (strcmp(tuning->candidates[i]->setting, setting) == 0)
            return tuning->candidates[i];
    }
    struct candidate *candidate = mem_zeroed(1, sizeof *candidate);
    candidate->setting = mem_string(setting);
    tuning->candidates =
        mem_resize(tuning->candidates, tuning->count + 1, sizeof(struct candidate *));
    return tuning->candidates[tuning->count++] = candidate;
}

struct run *tuning_summarise(const struct run_list *processes, struct error *err)
{
    struct repeats repeats;
    struct run *summary = NULL;
    if (repeats_init(&repeats, processes, err)) {
        summary = run_create_like(repeats.runs.items[0]);
        summary->is_stored_report = true;
        for (const struct spread *each = repeats.spreads;
             each < repeats.spreads + repeats.spread_count; each++)
            run_put(summary,
                    (struct figure){each->metric, each->values[0], each->partial, ORIGIN_SUMMARY});
        const struct execution *execution = &processes->items[0]->execution;
        run_report(summary, metric_plain(Q_WALL), execution->wall_s);
        run_report(summary, metric_plain(Q_CPU), execution->cpu_s);
        run_report(summary, metric_max(Q_RSS), execution->peak_rss_bytes);
    }
    repeats_free(&repeats);
    return summary;
}

void candidate_add_run(struct candidate *candidate, struct run *run)
{
    run_list_push(&candidate->runs, run);
    repeats_free(&candidate->repeats);
    /* With one run for each execution there is nothing to pool, so this cannot fail. */
    repeats_init(&candidate->repeats, &candidate->runs, &(struct error){""});
}

void candidate_reject(struct candidate *candidate, enum rejection rejection, const char *format,
                      ...)
{
    if (candidate->rejection)
        return;
    struct buf why = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&why, format, args);
    va_end(args);
    candidate->rejection = rejection;
    candidate->why_rejected = utf8_printable(buf_text(&why));
    buf_free(&why);
}

double repeats_median(const struct repeats *repeats, struct metric metric)
{
    const struct spread *spread = repeats_find(repeats, metric);
    return spread ? spread_median(spread) : NAN;
}

const struct rule *tuning_broken_rule(const struct tuning *tuning, const struct repeats *base,
                                      const struct repeats *candidate)
{
    for (size_t i = 0; i < tuning->rule_count; i++) {
        const struct rule *rule = &tuning->rules[i];
        struct metric metric;
        rule_metric_in(rule, base->runs.items[0]->naming, &metric);
        double value = repeats_median(candidate, metric);
        /* A setting under which a generation is never collected has none of its figures. */
        if (isnan(value) && metric_adds_up(metric) &&
            repeats_median(candidate, metric_collections(metric.generation)) == 0)
            value = 0;
        if (rule->relative)
            value = relative_change(repeats_median(base, metric), value);
        if (rule_is_broken(rule, value))
            return rule;
    }
    return NULL;
}

void tuning_free(struct tuning *tuning)
{
    for (size_t i = 0; i < tuning->count; i++) {
        struct candidate *candidate = tuning->candidates[i];
        repeats_free(&candidate->repeats);
        run_list_destroy(&candidate->runs);
        free(candidate->setting);
        free(candidate->why_rejected);
        free(candidate);
    }
    free(tuning->candidates);
    diff_free(&tuning->confirmation);
    for (size_t side = 0; side < PROOF_SIDES; side++)
        run_list_destroy(&tuning->proof[side].runs);
    free(tuning->apply);
}
