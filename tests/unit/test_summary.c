#include "tests/unit/unit.h"

#include <stdlib.h>

#include "analysis/summary.h"
#include "base/mem.h"

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void check_against_sorting(const struct records *records, enum quantity quantity,
                                  const struct summary *summary, int generation)
{
    static const size_t permille[] = {100, 500, 900, 990, 999};
    double *sorted = mem_zeroed(records->count, sizeof *sorted);
    size_t count = 0;
    double total = 0;
    for (size_t row = 0; row < records->count; row++) {
        double value = records_value(records, quantity, row);
        if (!isnan(value) && (generation == GEN_ALL || records->generations[row] == generation))
            total += sorted[count++] = value;
    }
    qsort(sorted, count, sizeof *sorted, ascending);
    assert_int_equal(summary->count, count);
    for (size_t i = 0; count && i < COUNT_OF(permille); i++) {
        size_t rank = 1;
        while (rank * 1000 < permille[i] * count)
            rank++;
        assert_true(summary->percentiles[i] == sorted[rank - 1]);
    }
    if (count) {
        assert_true(summary->min == sorted[0] && summary->max == sorted[count - 1]);
        assert_near(summary->total, total);
    }
    free(sorted);
}

static void fill(struct records *records, size_t count, uint64_t spread, uint64_t *seed)
{
    for (size_t row = 0; row < count; row++) {
        struct collection collection = collection_of((int)random_below(seed, 3));
        collection_set(&collection, Q_PAUSE, random_below(seed, spread) >> random_below(seed, 12));
        if (random_below(seed, 10))
            collection_set(&collection, Q_EXAMINED, random_below(seed, spread));
        records_add(records, &collection);
    }
}

TEST(statistics_equal_those_of_a_sorted_copy)
{
    static const size_t sizes[] = {1, 2, 10, 1000, 4096, 4097, 30000};
    static const uint64_t spreads[] = {1, 3, 100000, UINT64_C(1) << 47};
    static const enum quantity quantities[] = {Q_PAUSE, Q_EXAMINED, Q_OBJECT_COST, Q_OBJECT_RATE};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(spreads); i++) {
        struct records records = {0};
        fill(&records, sizes[i / COUNT_OF(spreads)], spreads[i % COUNT_OF(spreads)], &seed);
        for (size_t q = 0; q < COUNT_OF(quantities); q++) {
            struct summaries summaries = {0};
            assert_true(summaries_compute(&summaries, &records, 3, quantities[q],
                                          records_all(&records), DEPTH_RANKS, NULL));
            for (int gen = GEN_ALL; gen < 3; gen++)
                check_against_sorting(&records, quantities[q], summaries_get(&summaries, gen), gen);
            summaries_free(&summaries);
        }
        records_free(&records);
    }
}

TEST(a_column_gives_back_what_was_set_after_leading_zeros)
{
    enum { ROWS = 40 };
    static const uint64_t choices[] = {0, 0, 0, 0, 0, 0, 7, UINT64_C(1) << 40};
    for (uint64_t seed = 1, trial = 0; trial < 500; trial++) {
        struct column column = {0};
        double expected[ROWS];
        double values[ROWS];
        for (size_t row = 0; row < ROWS; row++) {
            uint64_t value = choices[random_below(&seed, COUNT_OF(choices))];
            uint64_t way = random_below(&seed, 12);
            if (way % 2)
                column_append(&column, row, 1, &value);
            else if (way)
                column_set(&column, row, value);
            if (way == 1)
                column_unset(&column, row);
            expected[row] = way > 1 ? (double)value : NAN;
            column_read(&column, 0, ROWS, values);
            for (size_t each = 0; each <= row; each++) {
                bool has_value = column_get(&column, each, &value);
                assert_true(has_value
                                ? (double)value == expected[each] && values[each] == expected[each]
                                : isnan(expected[each]) && isnan(values[each]));
            }
        }
        column_free(&column);
    }
}

static bool always(void *context)
{
    (void)context;
    return true;
}

TEST(an_interrupted_pass_gives_nothing)
{
    struct records records = {0};
    struct summaries summaries = {0};
    uint64_t seed = 2;
    fill(&records, 300000, 1000, &seed);
    assert_false(summaries_compute(&summaries, &records, 3, Q_PAUSE, records_all(&records),
                                   DEPTH_RANKS, &(struct interrupt){always, NULL}));
    assert_int_equal(summaries.depth, DEPTH_NONE);
    records_free(&records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_equal_those_of_a_sorted_copy),
        cmocka_unit_test(a_column_gives_back_what_was_set_after_leading_zeros),
        cmocka_unit_test(an_interrupted_pass_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
