/* The search for a setting, on a simulated machine whose speed drifts and has slow spells. */
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "analysis/tuning/search.h"
#include "base/mem.h"
#include "parsers/runtimes.h"

struct machine {
    double (*seconds_of)(const char *setting);
    double noise; /* 0 for none, 1 for a busy shared machine */
    bool never_collects;
    uint64_t seed;
    double speed; /* a factor on every time, which wanders */
    bool is_loaded;
    double elapsed_s;
    size_t run_count;
    size_t runs_until_interrupt; /* or 0 */
};

static double uniform(struct machine *machine)
{
    return (double)random_below(&machine->seed, 1000000) / 1e6;
}

static double disturbance(struct machine *machine)
{
    machine->speed = fmin(fmax(machine->speed + 0.06 * (uniform(machine) - 0.5), 0.8), 1.3);
    machine->is_loaded ^= uniform(machine) < 0.1;
    double outlier = uniform(machine) < 0.05 ? 1 + uniform(machine) : 1;
    double factor =
        machine->speed * (machine->is_loaded ? 1.25 : 1) * outlier * (1 + 0.06 * uniform(machine));
    return 1 + machine->noise * (factor - 1);
}

/* The number after "a" in a setting, such as 3 for "a3 b1"; 0 if it has none. */
static double level(const char *setting, char knob)
{
    const char *word = strchr(setting, knob);
    return word ? word[1] - '0' : 0;
}

static struct run *measure(void *context, struct candidate *candidate, bool is_proof, double left_s)
{
    (void)is_proof;
    (void)left_s;
    struct machine *machine = context;
    double seconds = machine->seconds_of(candidate->setting);
    if (machine->runs_until_interrupt && machine->run_count >= machine->runs_until_interrupt)
        return NULL;
    if (isnan(seconds)) {
        candidate_reject(candidate, REJECTION_FAILED, "it crashed");
        return NULL;
    }
    struct run *run = run_create(&cpython_runtime, "simulation");
    run->execution.number = machine->run_count++;
    seconds *= disturbance(machine);
    machine->elapsed_s += seconds;
    run_report(run, metric_plain(Q_WALL), seconds);
    run_report(run, metric_max(Q_RSS), (100 + 10 * level(candidate->setting, 'a')) * MIB);
    return run;
}

static double elapsed_s(void *context)
{
    return ((struct machine *)context)->elapsed_s;
}

static void search(struct tuning *tuning, struct machine *machine, double allowed_s)
{
    struct knobs knobs = {0};
    knobs_begin(&knobs);
    for (int i = 1; i <= 5; i++)
        knobs_add(&knobs, "a%d", i);
    knobs_begin(&knobs);
    knobs_add(&knobs, "b1");
    knobs_add(&knobs, "b2");
    machine->speed = 1;
    tuning->gc_share = machine->never_collects ? 0 : 0.5;
    tuning->goal = metric_plain(Q_WALL);
    struct candidate *base = tuning_candidate(tuning, "");
    candidate_add_run(base, measure(machine, base, false, 0));
    search_settings(
        tuning, &knobs,
        &(struct bench){measure, elapsed_s, machine, allowed_s, (unsigned)machine->seed});
    knobs_free(&knobs);
}

static double always_the_same(const char *setting)
{
    (void)setting;
    return 1;
}

/* The best is "a4 b2", at 0.55 s. */
static double valley(const char *setting)
{
    static const double by_a[] = {1, 0.85, 0.72, 0.63, 0.61, 0.7};
    return by_a[(int)level(setting, 'a')] - 0.03 * level(setting, 'b');
}

static double plateau(const char *setting)
{
    return level(setting, 'a') < 2 ? 1 : 0.6 - 0.002 * level(setting, 'a');
}

static double crashes_where_fastest(const char *setting)
{
    return level(setting, 'a') == 4 ? NAN : valley(setting);
}

static double gains_too_little(const char *setting)
{
    return level(setting, 'a') == 1 ? 0.975 : 1;
}

static double gains_a_tenth(const char *setting)
{
    return level(setting, 'a') == 1 ? 0.9 : 1;
}

static void assert_winner(struct machine machine, const struct rule *rule, const char *expected)
{
    struct tuning tuning = {.rules = rule, .rule_count = rule != NULL};
    search(&tuning, &machine, 0);
    assert_string_equal(tuning.conclusion == CONCLUSION_WINNER ? tuning.favourite->setting : "none",
                        expected);
    tuning_free(&tuning);
}

TEST(on_a_quiet_machine_it_finds_the_very_best)
{
    assert_winner((struct machine){.seconds_of = valley}, NULL, "a4 b2");
}

TEST(of_settings_that_tie_the_smaller_wins)
{
    assert_winner((struct machine){.seconds_of = plateau}, NULL, "a2");
}

TEST(a_setting_that_crashes_never_wins)
{
    assert_winner((struct machine){.seconds_of = crashes_where_fastest}, NULL, "a3 b2");
}

TEST(a_gain_under_three_percent_does_not_win)
{
    assert_winner((struct machine){.seconds_of = gains_too_little}, NULL, "none");
}

TEST(a_small_gain_that_cannot_be_the_collectors_does_not_win)
{
    assert_winner((struct machine){.seconds_of = gains_a_tenth}, NULL, "a1");
    assert_winner((struct machine){.seconds_of = gains_a_tenth, .never_collects = true}, NULL,
                  "none");
}

TEST(a_rule_turns_settings_away)
{
    struct rule rule;
    assert_true(rule_parse(&rule, "", "rss.max > +25%", true, &(struct error){""}));
    assert_winner((struct machine){.seconds_of = valley}, &rule, "a2 b2");
    free(rule.text);
}

enum { SEARCHES = 400 };

TEST(where_nothing_matters_noise_seldom_makes_a_winner)
{
    int winners = 0;
    for (uint64_t seed = 1; seed <= SEARCHES; seed++) {
        struct tuning tuning = {0};
        search(&tuning, &(struct machine){.seconds_of = always_the_same, .noise = 1, .seed = seed},
               0);
        winners += tuning.conclusion == CONCLUSION_WINNER;
        tuning_free(&tuning);
    }
    assert_in_range(winners, 0, SEARCHES / 50);
}

TEST(through_noise_it_gets_most_of_the_gain_within_a_minute)
{
    double gain = 0;
    double seconds = 0;
    for (uint64_t seed = 1; seed <= SEARCHES; seed++) {
        struct tuning tuning = {0};
        struct machine machine = {.seconds_of = valley, .noise = 1, .seed = seed};
        search(&tuning, &machine, 0);
        gain += tuning.conclusion == CONCLUSION_WINNER ? 1 - valley(tuning.favourite->setting) : 0;
        seconds += machine.elapsed_s;
        tuning_free(&tuning);
    }
    print_message("mean gain %.3f of 0.45, in %.0f s\n", gain / SEARCHES, seconds / SEARCHES);
    assert_true(gain / SEARCHES >= 0.9 * 0.45);
    assert_true(seconds / SEARCHES < 60);
}

TEST(the_time_allowed_is_kept_and_leaves_room_for_the_proof)
{
    struct tuning tuning = {0};
    struct machine machine = {.seconds_of = valley};
    search(&tuning, &machine, 22);
    assert_true(machine.elapsed_s <= 22 && tuning.was_cut_short);
    assert_int_equal(tuning.conclusion, CONCLUSION_WINNER);
    tuning_free(&tuning);
}

TEST(an_interrupted_search_names_no_winner_that_it_has_not_proved)
{
    for (size_t runs = 1; runs < 26; runs++) {
        struct tuning tuning = {0};
        search(&tuning, &(struct machine){.seconds_of = valley, .runs_until_interrupt = runs}, 0);
        assert_int_equal(tuning.conclusion, CONCLUSION_CUT_SHORT);
        tuning_free(&tuning);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_quiet_machine_it_finds_the_very_best),
        cmocka_unit_test(of_settings_that_tie_the_smaller_wins),
        cmocka_unit_test(a_setting_that_crashes_never_wins),
        cmocka_unit_test(a_gain_under_three_percent_does_not_win),
        cmocka_unit_test(a_small_gain_that_cannot_be_the_collectors_does_not_win),
        cmocka_unit_test(a_rule_turns_settings_away),
        cmocka_unit_test(where_nothing_matters_noise_seldom_makes_a_winner),
        cmocka_unit_test(through_noise_it_gets_most_of_the_gain_within_a_minute),
        cmocka_unit_test(the_time_allowed_is_kept_and_leaves_room_for_the_proof),
        cmocka_unit_test(an_interrupted_search_names_no_winner_that_it_has_not_proved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
