#include "analysis/tuning/search.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/tuning/proof.h"
#include "base/mem.h"
#include "base/shuffle.h"

enum { ROUNDS = 3 };

/* Who stays in after each round: at most so many challengers, and only this near the best. */
static const struct {
    size_t most;
    double margin;
} cuts[ROUNDS - 1] = {{3, 0.25}, {2, 0.10}};

/* A smaller gain is not worth one more word in a setting. */
#define GAIN_TO_ADOPT 0.02

/* Two settings tie if they differ by less than this part of the gain. */
#define TIE_OF_GAIN 0.08

struct entrant {
    struct candidate *candidate;
    double values[ROUNDS]; /* of the goal in this race, ascending */
    size_t count;
};

/* The first entrant is the holder, which is the best setting so far. It runs in every round. */
struct race {
    struct entrant *entrants;
    size_t count;
};

struct search {
    struct tuning *tuning;
    struct bench *bench;
    struct candidate *holder;
    size_t runs_left; /* before the proof; an estimate */
    bool is_over;
    bool may_prove; /* though the races are over early */
};

/* Whatever else a machine does only slows a run down, so the slowest one says the least. */
static double score_of(const struct entrant *entrant)
{
    if (entrant->count == 0 || entrant->candidate->rejection)
        return INFINITY;
    return entrant->count < ROUNDS ? entrant->values[0]
                                   : (entrant->values[0] + entrant->values[1]) / 2;
}

static int by_score(const void *left, const void *right)
{
    double a = score_of(left);
    double b = score_of(right);
    return (a > b) - (a < b);
}

static void add_value(struct entrant *entrant, double value)
{
    size_t place = entrant->count++;
    for (; place > 0 && entrant->values[place - 1] > value; place--)
        entrant->values[place] = entrant->values[place - 1];
    entrant->values[place] = value;
}

/* Where the time allowed has room for a proof at all, the races leave that room. */
static bool has_time_to_race(struct search *search, const struct candidate *candidate)
{
    const struct tuning *tuning = search->tuning;
    double run_s = likely_seconds(tuning, candidate);
    double proof_s = 2 * PROOF_PAIRS * likely_seconds(tuning, tuning->candidates[0]);
    double reserve_s = fmin(proof_s, search->bench->allowed_s * 0.6);
    search->is_over = !bench_has_time(search->bench, run_s + reserve_s);
    return !search->is_over;
}

/* The goal's value in one more run, or NaN. */
static double run_once(struct search *search, struct candidate *candidate)
{
    struct tuning *tuning = search->tuning;
    if (!has_time_to_race(search, candidate))
        return NAN;
    double left_s =
        (double)(search->runs_left + (size_t)2 * PROOF_PAIRS) *
        (likely_seconds(tuning, search->holder) + likely_seconds(tuning, tuning->candidates[0])) /
        2;
    search->runs_left -= search->runs_left > 0;
    struct run *run = search->bench->measure(search->bench->context, candidate, false, left_s);
    if (!run && !candidate->rejection) {
        search->is_over = true;
        search->may_prove = false;
    }
    if (!run)
        return NAN;
    candidate_add_run(candidate, run);
    return has_goal(tuning, candidate, run) ? figures_find(&run->totals, tuning->goal)->value : NAN;
}

/* A time from one run may be a fluke, so it gets a second before it rejects a candidate. */
static void apply_rules(struct search *search, struct candidate *candidate)
{
    const struct tuning *tuning = search->tuning;
    const struct repeats *base = &tuning->candidates[0]->repeats;
    if (candidate == tuning->candidates[0])
        return;
    const struct rule *rule = tuning_broken_rule(tuning, base, &candidate->repeats);
    if (rule && candidate->runs.count == 1 && metric_unit(rule->metric) == UNIT_SECONDS) {
        run_once(search, candidate);
        rule = tuning_broken_rule(tuning, base, &candidate->repeats);
    }
    if (rule)
        candidate_reject(candidate, REJECTION_RULE, "it breaks %s", rule->text);
}

/* A program that overrides or refuses one value of a setting will do so with any other. */
static void reject_the_like(const struct race *race, const struct candidate *refused)
{
    struct text added =
        text_trim(text_of(refused->setting + strlen(race->entrants->candidate->setting)));
    struct text name = setting_name(added);
    /* Of several words, any may be the one. */
    if (text_contains(added, " "))
        return;
    for (size_t i = 1; i < race->count; i++) {
        struct candidate *other = race->entrants[i].candidate;
        if (other->runs.count == 0 && setting_has(other->setting, name))
            candidate_reject(other, REJECTION_NO_EFFECT, "%s", refused->why_rejected);
    }
}

static void run_round(struct search *search, struct race *race)
{
    size_t *order = mem_zeroed(race->count, sizeof *order);
    for (size_t i = 0; i < race->count; i++)
        order[i] = i;
    shuffle(order, race->count, &search->bench->seed);
    for (size_t i = 0; i < race->count && !search->is_over; i++) {
        struct entrant *entrant = &race->entrants[order[i]];
        if (entrant->candidate->rejection)
            continue;
        double value = run_once(search, entrant->candidate);
        if (!isnan(value)) {
            add_value(entrant, value);
            apply_rules(search, entrant->candidate);
        } else if (entrant->candidate->rejection == REJECTION_NO_EFFECT) {
            reject_the_like(race, entrant->candidate);
        }
    }
    free(order);
    qsort(race->entrants + 1, race->count - 1, sizeof *race->entrants, by_score);
}

static double best_score(const struct race *race)
{
    return fmin(score_of(&race->entrants[0]),
                race->count > 1 ? score_of(&race->entrants[1]) : INFINITY);
}

static double memory_of(const struct entrant *entrant)
{
    return repeats_median(&entrant->candidate->repeats, metric_max(Q_RSS));
}

/* The index of the challenger with the least memory, of those that tie with the best of them. */
static size_t find_leanest(const struct search *search, const struct race *race)
{
    const struct tuning *tuning = search->tuning;
    double best = score_of(&race->entrants[1]);
    double base = repeats_median(&tuning->candidates[0]->repeats, tuning->goal);
    double tie = best + fmin(GAIN_TO_WIN * best, TIE_OF_GAIN * fmax(base - best, 0));
    size_t leanest = 1;
    for (size_t i = 2; i < race->count && score_of(&race->entrants[i]) <= tie; i++) {
        if (memory_of(&race->entrants[i]) <
            memory_of(&race->entrants[leanest]) * (1 - CHANGE_THAT_MATTERS))
            leanest = i;
    }
    return leanest;
}

/* The one that would win on a tie stays in, whatever its place. */
static void drop_poor_ones(const struct search *search, struct race *race, size_t round)
{
    double limit = best_score(race) * (1 + cuts[round].margin);
    size_t leanest = find_leanest(search, race);
    size_t kept = 1;
    for (size_t i = 1; i < race->count && isfinite(limit); i++) {
        if ((i <= cuts[round].most || i == leanest) && score_of(&race->entrants[i]) <= limit)
            race->entrants[kept++] = race->entrants[i];
    }
    race->count = kept;
}

/* One challenger is left, and twice it has been far ahead of the holder. */
static bool is_decided(const struct race *race, size_t round)
{
    return race->count == 1 ||
           (round > 0 && race->count == 2 &&
            race->entrants[1].values[round] * (1 + cuts[round].margin) < score_of(race->entrants));
}

static struct candidate *choose(const struct search *search, const struct race *race)
{
    const struct tuning *tuning = search->tuning;
    const struct entrant *holder = race->entrants;
    double to_beat = holder->count || holder->candidate->rejection
                         ? score_of(holder)
                         : repeats_median(&holder->candidate->repeats, tuning->goal);
    if (race->count > 1 && score_of(&race->entrants[1]) < to_beat * (1 - GAIN_TO_ADOPT))
        return race->entrants[find_leanest(search, race)].candidate;
    return holder->candidate->rejection ? tuning->candidates[0] : holder->candidate;
}

/* Alternatives that the holder has settled, or that have had their race, are passed over. */
static struct race line_up(struct search *search, const struct strings *knob)
{
    struct race race = {mem_zeroed(knob->count + 1, sizeof *race.entrants), 1};
    const char *held = search->holder->setting;
    race.entrants[0].candidate = search->holder;
    for (size_t i = 0; i < knob->count; i++) {
        if (setting_has(held, setting_name(text_of(knob->items[i]))))
            continue;
        size_t known = search->tuning->count;
        char *setting = string_printf("%s%s%s", held, *held ? " " : "", knob->items[i]);
        struct candidate *candidate = tuning_candidate(search->tuning, setting);
        if (search->tuning->count > known)
            race.entrants[race.count++].candidate = candidate;
        free(setting);
    }
    return race;
}

static void run_race(struct search *search, const struct strings *knob)
{
    struct race race = line_up(search, knob);
    bool goes_on = race.count > 1;
    for (size_t round = 0; goes_on; round++) {
        run_round(search, &race);
        if (search->is_over || round + 1 == ROUNDS)
            break;
        drop_poor_ones(search, &race, round);
        goes_on = !is_decided(&race, round);
    }
    search->holder = choose(search, &race);
    free(race.entrants);
}

static size_t likely_runs(const struct knobs *knobs, size_t first)
{
    size_t runs = 0;
    for (size_t i = first; i < knobs->count; i++) {
        size_t count = knobs->items[i].count;
        runs += count ? count + 1 + 2 * size_min(count, 2) : 0;
    }
    return runs;
}

static enum conclusion conclude_without_favourite(const struct tuning *tuning)
{
    if (tuning->was_cut_short)
        return CONCLUSION_CUT_SHORT;
    for (size_t i = 1; i < tuning->count; i++) {
        if (!tuning->candidates[i]->rejection)
            return CONCLUSION_NONE_BETTER;
    }
    return tuning->count > 1 ? CONCLUSION_NONE_TESTED : CONCLUSION_NOTHING_TO_TRY;
}

void search_settings(struct tuning *tuning, const struct knobs *knobs, struct bench *bench)
{
    struct search search = {tuning, bench, tuning->candidates[0], .may_prove = true};
    for (size_t i = 0; i < knobs->count && !search.is_over; i++) {
        search.runs_left = likely_runs(knobs, i);
        run_race(&search, &knobs->items[i]);
    }
    tuning->was_cut_short = search.is_over;
    tuning->favourite = search.holder == tuning->candidates[0] ? NULL : search.holder;
    if (!tuning->favourite)
        tuning->conclusion = conclude_without_favourite(tuning);
    else
        tuning->conclusion =
            search.may_prove ? prove_favourite(tuning, bench) : CONCLUSION_CUT_SHORT;
}
