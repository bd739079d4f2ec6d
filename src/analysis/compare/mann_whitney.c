#include "analysis/compare/mann_whitney.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

/* Ranks are doubled throughout, which makes the mean rank of a tie a whole number. */
struct ranking {
    size_t count;
    size_t ranks[MANN_WHITNEY_EXACT_MAX]; /* the first ones, ascending */
    double sum_of_a;
    double tie_term; /* t^3 - t, summed over groups of t equal values */
};

static size_t count_equal(const double *values, size_t from, size_t count, double value)
{
    size_t end = from;
    while (end < count && values[end] == value)
        end++;
    return end - from;
}

static struct ranking rank(const double *a, size_t a_count, const double *b, size_t b_count)
{
    struct ranking ranking = {.count = a_count + b_count};
    for (size_t i = 0, j = 0; i + j < ranking.count;) {
        double lowest = j == b_count || (i < a_count && a[i] < b[j]) ? a[i] : b[j];
        size_t in_a = count_equal(a, i, a_count, lowest);
        size_t in_b = count_equal(b, j, b_count, lowest);
        size_t tied = in_a + in_b;
        size_t shared_rank = 2 * (i + j) + tied + 1;
        for (size_t at = i + j; at < size_min(i + j + tied, MANN_WHITNEY_EXACT_MAX); at++)
            ranking.ranks[at] = shared_rank;
        ranking.sum_of_a += (double)in_a * (double)shared_rank;
        ranking.tie_term += pow((double)tied, 3) - (double)tied;
        i += in_a;
        j += in_b;
    }
    return ranking;
}

/* Counts the ways to pick ranks by their sum. 50 choose 25 is still exact in a double. */
static double exact_p(const struct ranking *ranking, size_t picked, double distance)
{
    size_t width = 2 * ranking->count * picked + 1;
    double *ways = mem_zeroed((picked + 1) * width, sizeof *ways); /* [how many][their sum] */
    ways[0] = 1;
    for (size_t i = 0; i < ranking->count; i++) {
        size_t next = ranking->ranks[i];
        for (size_t taken = size_min(i + 1, picked); taken > 0; taken--) {
            for (size_t sum = 0; sum <= (taken - 1) * next; sum++)
                ways[taken * width + sum + next] += ways[(taken - 1) * width + sum];
        }
    }
    double mean = (double)(picked * (ranking->count + 1));
    double all = 0;
    double as_far = 0;
    for (size_t sum = 0; sum < width; sum++) {
        all += ways[picked * width + sum];
        if (fabs((double)sum - mean) >= distance)
            as_far += ways[picked * width + sum];
    }
    free(ways);
    return as_far / all;
}

double mann_whitney_p(const double *a, size_t a_count, const double *b, size_t b_count)
{
    struct ranking ranking = rank(a, a_count, b, b_count);
    double count = (double)ranking.count;
    double distance = fabs(ranking.sum_of_a - (double)a_count * (count + 1));
    if (distance == 0)
        return 1;
    if (ranking.count <= MANN_WHITNEY_EXACT_MAX)
        return exact_p(&ranking, size_min(a_count, b_count), distance);
    double variance = (double)a_count * (double)b_count / 12 *
                      (count + 1 - ranking.tie_term / (count * (count - 1)));
    return erfc((distance / 2 - 0.5) / sqrt(2 * variance));
}
