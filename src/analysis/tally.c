#include "analysis/tally.h"

#include <math.h>

#include "base/mem.h"

void tallies_init(struct tallies *tallies, size_t group_count)
{
    for (size_t group = 0; group < group_count; group++) {
        for (size_t lane = 0; lane < TALLY_LANES; lane++)
            tallies->groups[group][lane] = (struct tally){.min = INFINITY, .max = -1};
    }
    for (size_t generation = 0; generation <= GEN_UNKNOWN; generation++)
        tallies->lanes_of[generation] = tallies->groups[size_min(generation, group_count - 1)];
}

static inline void tally_value(struct tally *tally, double value, size_t row)
{
    if (__builtin_expect(!(value >= tally->min && value <= tally->max), 0)) {
        if (isnan(value))
            return;
        if (value > tally->max)
            tally->max_row = row;
        tally->min = fmin(tally->min, value);
        tally->max = fmax(tally->max, value);
    }
    tally->count++;
    tally->total += value;
}

void tallies_add(struct tallies *tallies, const uint8_t *generations, struct rows block,
                 const double *values)
{
    generations += block.first;
    size_t i = 0;
    for (; i + TALLY_LANES <= block.count; i += TALLY_LANES) {
        for (size_t lane = 0; lane < TALLY_LANES; lane++)
            tally_value(&tallies->lanes_of[generations[i + lane]][lane], values[i + lane],
                        block.first + i + lane);
    }
    for (; i < block.count; i++)
        tally_value(tallies->lanes_of[generations[i]], values[i], block.first + i);
}

void tallies_fold(const struct tallies *tallies, size_t group, struct summary *summary)
{
    for (size_t lane = 0; lane < TALLY_LANES; lane++) {
        const struct tally *tally = &tallies->groups[group][lane];
        summary->count += tally->count;
        summary->total += tally->total;
        summary->min = fmin(summary->min, tally->min);
        if (tally->max > summary->max ||
            (tally->max == summary->max && tally->max_row < summary->max_row)) {
            summary->max = tally->max;
            summary->max_row = tally->max_row;
        }
    }
}
