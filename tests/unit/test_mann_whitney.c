#include <stdlib.h>

#include "analysis/compare/mann_whitney.h"
#include "unit.h"

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* How far U is from its mean, by counting pairs, with the values in `mask` on one side. */
static int imbalance(const double *values, size_t count, unsigned mask)
{
    int wins = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            if ((mask >> i & 1) && !(mask >> j & 1))
                wins += compare_doubles(&values[i], &values[j]);
        }
    }
    return abs(wins);
}

static double enumerated_p(const double *values, size_t a_count, size_t count)
{
    int observed = imbalance(values, count, (1U << a_count) - 1);
    double all = 0;
    double as_far = 0;
    for (unsigned mask = 0; mask < 1U << count; mask++) {
        if ((size_t)__builtin_popcount(mask) == a_count) {
            all++;
            as_far += imbalance(values, count, mask) >= observed;
        }
    }
    return as_far / all;
}

TEST(p_equals_that_of_dealing_the_values_every_way)
{
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        size_t a_count = 1 + random_below(&seed, 7);
        size_t b_count = 1 + random_below(&seed, 7);
        uint64_t distinct = round % 4 ? 1 + random_below(&seed, 6) : 1000;
        double values[14];
        for (size_t i = 0; i < a_count + b_count; i++)
            values[i] = (double)(random_below(&seed, distinct) + (i < a_count && round % 2));
        qsort(values, a_count, sizeof(double), compare_doubles);
        qsort(values + a_count, b_count, sizeof(double), compare_doubles);
        assert_near(mann_whitney_p(values, a_count, values + a_count, b_count),
                    enumerated_p(values, a_count, a_count + b_count));
    }
}

TEST(fifty_runs_are_still_exact)
{
    double values[50];
    for (size_t i = 0; i < 50; i++)
        values[i] = (double)i;
    double fifty_choose_25 = 126410606437752;
    assert_near(mann_whitney_p(values, 25, values + 25, 25), 2 / fifty_choose_25);
}

TEST(more_runs_are_approximated_with_ties_in_mind)
{
    /* Twenty 0s and ten 1s, against ten 0s and twenty 1s: U is 300, and its mean 450. */
    double a[30];
    double b[30];
    for (size_t i = 0; i < 30; i++) {
        a[i] = i >= 20;
        b[i] = i >= 10;
    }
    double variance = 900.0 / 12 * (61 - 2 * (27000.0 - 30) / (60 * 59));
    assert_near(mann_whitney_p(a, 30, b, 30), erfc(149.5 / sqrt(2 * variance)));
    assert_near(mann_whitney_p(a, 30, a, 30), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p_equals_that_of_dealing_the_values_every_way),
        cmocka_unit_test(fifty_runs_are_still_exact),
        cmocka_unit_test(more_runs_are_approximated_with_ties_in_mind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
