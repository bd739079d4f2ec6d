#include "tests/unit/unit.h"

#include "analysis/clip.h"
#include "analysis/utilisation.h"
#include "base/mem.h"
#include "parsers/runtimes.h"

static void add_pause(struct run *run, uint64_t start_s, uint64_t length_s)
{
    struct collection collection = collection_of(0);
    collection.start_ns = (int64_t)start_s * NS_PER_S;
    collection_set(&collection, Q_PAUSE, length_s * NS_PER_S);
    records_add(&run->records, &collection);
    run->begin_ns = 0;
}

TEST(two_pauses_in_a_run_of_a_hundred)
{
    struct run *run = run_create(&cpython_runtime, "");
    add_pause(run, 10, 10);
    add_pause(run, 30, 10);
    double shares[4];
    assert_true(utilisation_is_known(run));
    assert_true(utilisation_curve(run, (struct span){0, 100}, (double[]){10, 20, 30, 100}, 4,
                                  shares, NULL));
    assert_true(shares[0] == 0);
    assert_near(shares[1], 0.5);
    assert_near(shares[2], 1.0 / 3);
    assert_near(shares[3], 0.8);
    run->sampled = true;
    assert_false(utilisation_is_known(run));
    run_destroy(run);
}

/* Stops from 10 to 12 s and from 40 to 50 s, with another collection from 30 to 35 s between. */
static struct run *concurrent_run(int64_t second_offset_ns)
{
    struct run *run = run_create(&ghc_runtime, "");
    struct stop stops[] = {{0, 2 * NS_PER_S}, {second_offset_ns, 10 * NS_PER_S}};
    add_pause(run, 10, 2);
    column_set(&run->records.columns[Q_DURATION], 0, 45 * NS_PER_S);
    stop_table_set(&run->records.stops, 0, (struct stop_list){stops, 2});
    add_pause(run, 30, 5);
    add_pause(run, 90, 1);
    return run;
}

TEST(a_late_stop_counts_at_its_own_time)
{
    struct run *original = concurrent_run(30 * NS_PER_S);
    struct run *run = run_copy(original);
    run_destroy(original);
    double shares[3];
    assert_true(utilisation_is_known(run));
    utilisation_curve(run, (struct span){0, 100}, (double[]){10, 20, 100}, 3, shares, NULL);
    assert_near(shares[0], 0);
    assert_near(shares[1], 0.25);
    assert_near(shares[2], 0.82);
    utilisation_curve(run, (struct span){45, 65}, (double[]){20}, 1, shares, NULL);
    assert_near(shares[0], 0.75);
    run_destroy(run);
}

TEST(a_stop_without_a_time_leaves_it_unknown)
{
    struct run *run = concurrent_run(TIME_NONE);
    assert_false(utilisation_is_known(run));
    run_destroy(run);
}

TEST(a_stretch_that_misses_a_late_stop_leaves_it_unknown)
{
    struct run *run = concurrent_run(30 * NS_PER_S);
    struct run *during = run_clip(run, "2", NULL, &(struct error){""});
    struct run *after = run_clip(run, "3", NULL, &(struct error){""});
    assert_false(utilisation_is_known(during));
    assert_true(utilisation_is_known(after));
    run_destroy(during);
    run_destroy(after);
    run_destroy(run);
}

enum { LENGTH = 60 };

static double by_sliding(const bool *stopped, int low, int high, int window)
{
    int most = 0;
    for (int start = low; start + window <= high; start++) {
        int count = 0;
        for (int second = start; second < start + window; second++)
            count += stopped[second];
        most = int_max(most, count);
    }
    return 1 - (double)most / window;
}

TEST(it_equals_sliding_a_window_second_by_second)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        struct run *run = run_create(&cpython_runtime, "");
        bool stopped[2 * LENGTH] = {false};
        for (uint64_t at = random_below(&seed, 9); at < LENGTH; at += random_below(&seed, 9)) {
            uint64_t length = 1 + random_below(&seed, 5);
            add_pause(run, at, length);
            while (length--)
                stopped[at++] = true;
        }
        int low = (int)random_below(&seed, 20);
        int high = LENGTH - (int)random_below(&seed, 20);
        for (int window = 1; window <= high - low; window++) {
            double share = 0;
            utilisation_curve(run, (struct span){low, high}, &(double){window}, 1, &share, NULL);
            assert_true(fabs(share - by_sliding(stopped, low, high, window)) < 1e-12);
        }
        run_destroy(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_pauses_in_a_run_of_a_hundred),
        cmocka_unit_test(a_late_stop_counts_at_its_own_time),
        cmocka_unit_test(a_stop_without_a_time_leaves_it_unknown),
        cmocka_unit_test(a_stretch_that_misses_a_late_stop_leaves_it_unknown),
        cmocka_unit_test(it_equals_sliding_a_window_second_by_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
