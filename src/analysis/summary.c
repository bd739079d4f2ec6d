/*
 * Percentiles by radix selection. Doubles that are not negative sort as their bits do, so the top
 * bits make a logarithmic histogram. One pass fills it and shows which bucket holds each rank; a
 * second gathers only those buckets. The same histogram is what gets drawn.
 */
#include "analysis/summary.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/tally.h"
#include "base/mem.h"

enum {
    MANTISSA_BITS = 8,
    LOWEST_EXPONENT = -62, /* below 1 / VALUE_MAX, so the first bucket holds zeros alone */
    OCTAVES = 124,         /* past VALUE_MAX, so the last bucket holds NaN alone */
    BUCKET_SHIFT = 52 - MANTISSA_BITS,
    FIRST_BUCKET = (1023 + LOWEST_EXPONENT) << MANTISSA_BITS,
    BUCKETS = OCTAVES << MANTISSA_BITS,
    FEW_ROWS = 4096, /* up to here, keeping every value costs less than the histogram */
};

static const uint64_t permille[PERCENTILE_COUNT] = {100, 500, 900, 990, 999};

struct pile {
    double *values;
    size_t count;
};

/* Groups are the generations, then GEN_UNKNOWN, then all. */
struct work {
    const struct records *records;
    enum quantity quantity;
    struct rows rows;
    const struct interrupt *interrupt;
    size_t unknown;
    size_t all;
    struct summary *groups;
    uint32_t *counts; /* by group and bucket; NULL where ranks are not wanted, or rows are few */
};

/* In 32 bits and without branches, so that a loop of these is vectorised. */
static inline uint32_t bucket_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)int_clamp((int)(bits >> BUCKET_SHIFT) - FIRST_BUCKET, 0, BUCKETS - 1);
}

static double bucket_floor(size_t bucket)
{
    uint64_t bits = bucket ? (uint64_t)(bucket + FIRST_BUCKET) << BUCKET_SHIFT : 0;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline size_t group_of(const struct work *work, size_t row)
{
    return size_min(work->records->generations[row], work->unknown);
}

static struct rows read_block(const struct work *work, size_t done, double *values)
{
    struct rows block = {work->rows.first + done, size_min(RECORDS_BLOCK, work->rows.count - done)};
    records_read(work->records, work->quantity, block, values);
    return block;
}

/* Each value's index in the tables by group and bucket. */
static void find_cells(const struct work *work, struct rows block, const double *values,
                       uint32_t *restrict cells)
{
    const uint8_t *generations = work->records->generations + block.first;
    const uint8_t unknown = (uint8_t)work->unknown;
    for (size_t i = 0; i < block.count; i++) {
        uint8_t group = generations[i] < unknown ? generations[i] : unknown;
        cells[i] = group * (uint32_t)BUCKETS + bucket_of(values[i]);
    }
}

static void count_block(const struct work *work, struct rows block, const double *values)
{
    uint32_t cells[RECORDS_BLOCK];
    find_cells(work, block, values, cells);
    for (size_t i = 0; i < block.count; i++)
        work->counts[cells[i]]++;
}

static bool sum_rows(const struct work *work)
{
    struct tallies tallies;
    tallies_init(&tallies, work->all);
    double values[RECORDS_BLOCK];
    for (size_t done = 0; done < work->rows.count; done += RECORDS_BLOCK) {
        if (interrupted_at(work->interrupt, done))
            return false;
        struct rows block = read_block(work, done, values);
        tallies_add(&tallies, work->records->generations, block, values);
        if (work->counts)
            count_block(work, block, values);
    }
    for (size_t index = 0; index < work->all; index++) {
        tallies_fold(&tallies, index, &work->groups[index]);
        tallies_fold(&tallies, index, &work->groups[work->all]);
    }
    return true;
}

/* Only these are visited: the rest are most of the table, and cost nothing while untouched. */
struct buckets {
    size_t first;
    size_t end;
};

static struct buckets buckets_of(const struct summary *group)
{
    if (group->count == 0)
        return (struct buckets){0, 0};
    return (struct buckets){bucket_of(group->min), bucket_of(group->max) + 1};
}

static void add_up_counts(const struct work *work)
{
    for (size_t index = 0; index < work->all; index++) {
        struct buckets buckets = buckets_of(&work->groups[index]);
        for (size_t bucket = buckets.first; bucket < buckets.end; bucket++)
            work->counts[work->all * BUCKETS + bucket] += work->counts[index * BUCKETS + bucket];
    }
}

/* From 0. */
static size_t rank_of(enum percentile percentile, size_t count)
{
    return (size_t)((count * permille[percentile] + 999) / 1000 - 1);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void rank_few(const struct work *work)
{
    for (size_t index = 0; index <= work->all; index++)
        work->groups[index].points = mem_resize(NULL, work->groups[index].count, sizeof(double));
    double values[RECORDS_BLOCK];
    struct summary *all = &work->groups[work->all];
    for (size_t done = 0; done < work->rows.count; done += RECORDS_BLOCK) {
        struct rows block = read_block(work, done, values);
        for (size_t i = 0; i < block.count; i++) {
            struct summary *group = &work->groups[group_of(work, block.first + i)];
            if (!isnan(values[i]))
                group->points[group->point_count++] = all->points[all->point_count++] = values[i];
        }
    }
    for (struct summary *group = work->groups; group <= all; group++) {
        qsort(group->points, group->count, sizeof(double), compare_doubles);
        group->weights = mem_resize(NULL, group->count, sizeof(double));
        for (size_t i = 0; i < group->count; i++)
            group->weights[i] = 1;
        for (enum percentile each = 0; group->count && each < PERCENTILE_COUNT; each++)
            group->percentiles[each] = group->points[rank_of(each, group->count)];
    }
}

static void swap(double *a, double *b)
{
    double kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect in three parts, since a bucket is often nothing but ties. */
static double select_rank(struct pile pile, size_t rank)
{
    double *values = pile.values;
    uint64_t random = pile.count;
    for (size_t low = 0, high = pile.count;;) {
        random = random * UINT64_C(6364136223846793005) + 1;
        double pivot = values[low + (size_t)((random >> 32) * (high - low) >> 32)];
        size_t below = low;
        size_t above = high;
        for (size_t i = low; i < above;) {
            if (values[i] < pivot)
                swap(&values[i++], &values[below++]);
            else if (values[i] > pivot)
                swap(&values[i], &values[--above]);
            else
                i++;
        }
        if (rank >= below && rank < above)
            return pivot;
        low = rank < below ? low : above;
        high = rank < below ? below : high;
    }
}

struct target {
    struct pile *pile; /* NULL if the percentile is known without one */
    size_t rank;       /* within the pile */
};

/* What the second pass gathers. Each group has up to one pile for each percentile. */
struct selection {
    uint8_t *pile_numbers; /* by group and bucket, from 1 */
    bool *wanted;          /* by group and bucket: for its own pile, or for one of all */
    struct pile *piles;
    struct target *targets;
};

static void plan_group(const struct work *work, size_t index, struct selection *selection)
{
    const uint32_t *counts = work->counts + index * BUCKETS;
    struct summary *group = &work->groups[index];
    size_t bucket = buckets_of(group).first;
    size_t below = 0;
    for (enum percentile each = 0; group->count && each < PERCENTILE_COUNT; each++) {
        size_t rank = rank_of(each, group->count);
        while (below + counts[bucket] <= rank)
            below += counts[bucket++];
        /* Zeros are often most of the values, and need no gathering. */
        if (bucket == 0 || group->min == group->max) {
            group->percentiles[each] = group->min;
            continue;
        }
        uint8_t *number = &selection->pile_numbers[index * BUCKETS + bucket];
        if (*number == 0) {
            *number = (uint8_t)(each + 1);
            for (size_t source = 0; source < work->all; source++)
                selection->wanted[source * BUCKETS + bucket] |=
                    source == index || index == work->all;
            selection->piles[index * PERCENTILE_COUNT + each].values =
                mem_resize(NULL, counts[bucket], sizeof(double));
        }
        selection->targets[index * PERCENTILE_COUNT + each] = (struct target){
            &selection->piles[index * PERCENTILE_COUNT + *number - 1], rank - below};
    }
}

static inline void offer(const struct selection *selection, size_t index, size_t bucket,
                         double value)
{
    size_t number = selection->pile_numbers[index * BUCKETS + bucket];
    if (number) {
        struct pile *pile = &selection->piles[index * PERCENTILE_COUNT + number - 1];
        pile->values[pile->count++] = value;
    }
}

static bool gather(const struct work *work, const struct selection *selection)
{
    double values[RECORDS_BLOCK];
    uint32_t cells[RECORDS_BLOCK];
    uint16_t hits[RECORDS_BLOCK];
    for (size_t done = 0; done < work->rows.count; done += RECORDS_BLOCK) {
        if (interrupted_at(work->interrupt, done))
            return false;
        struct rows block = read_block(work, done, values);
        find_cells(work, block, values, cells);
        /* Hits are too irregular for a branch. */
        size_t hit_count = 0;
        for (size_t i = 0; i < block.count; i++) {
            hits[hit_count] = (uint16_t)i;
            hit_count += selection->wanted[cells[i]];
        }
        for (size_t hit = 0; hit < hit_count; hit++) {
            uint32_t cell = cells[hits[hit]];
            offer(selection, cell / BUCKETS, cell % BUCKETS, values[hits[hit]]);
            offer(selection, work->all, cell % BUCKETS, values[hits[hit]]);
        }
    }
    return true;
}

static void keep_shape(struct summary *group, const uint32_t *counts)
{
    size_t used = 0;
    struct buckets buckets = buckets_of(group);
    for (size_t bucket = buckets.first; bucket < buckets.end; bucket++)
        used += counts[bucket] > 0;
    group->points = mem_resize(NULL, used, sizeof(double));
    group->weights = mem_resize(NULL, used, sizeof(double));
    for (size_t bucket = buckets.first; group->point_count < used; bucket++) {
        if (counts[bucket] == 0)
            continue;
        bool is_last = group->point_count + 1 == used;
        group->points[group->point_count] =
            is_last ? group->max : fmax(group->min, bucket_floor(bucket));
        group->weights[group->point_count++] = counts[bucket];
    }
}

static bool rank_many(const struct work *work)
{
    add_up_counts(work);
    size_t slots = (work->all + 1) * PERCENTILE_COUNT;
    struct selection selection = {
        .pile_numbers = mem_zeroed(work->all + 1, BUCKETS),
        .wanted = mem_zeroed(work->all * BUCKETS, sizeof(bool)),
        .piles = mem_zeroed(slots, sizeof(struct pile)),
        .targets = mem_zeroed(slots, sizeof(struct target)),
    };
    for (size_t index = 0; index <= work->all; index++) {
        plan_group(work, index, &selection);
        keep_shape(&work->groups[index], work->counts + index * BUCKETS);
    }
    bool complete = gather(work, &selection);
    for (size_t slot = 0; complete && slot < slots; slot++) {
        const struct target *target = &selection.targets[slot];
        if (target->pile) {
            work->groups[slot / PERCENTILE_COUNT].percentiles[slot % PERCENTILE_COUNT] =
                select_rank(*target->pile, target->rank);
        }
    }
    for (size_t slot = 0; slot < slots; slot++)
        free(selection.piles[slot].values);
    free(selection.pile_numbers);
    free(selection.wanted);
    free(selection.piles);
    free(selection.targets);
    return complete;
}

static void to_base_units(struct summary *group, enum quantity quantity)
{
    group->total = quantity_from_raw(quantity, group->total);
    group->min = quantity_from_raw(quantity, group->min);
    group->max = quantity_from_raw(quantity, group->max);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        group->percentiles[i] = quantity_from_raw(quantity, group->percentiles[i]);
    for (size_t i = 0; i < group->point_count; i++)
        group->points[i] = quantity_from_raw(quantity, group->points[i]);
}

bool summaries_compute(struct summaries *out, const struct records *records, int generation_count,
                       enum quantity quantity, struct rows rows, enum depth depth,
                       const struct interrupt *interrupt)
{
    size_t unknown = (size_t)generation_count;
    struct work work = {records, quantity, rows, interrupt, unknown, unknown + 1, NULL, NULL};
    work.groups = mem_zeroed(work.all + 1, sizeof *work.groups);
    for (size_t index = 0; index <= work.all; index++)
        work.groups[index] = (struct summary){.min = INFINITY, .max = -1};
    if (depth == DEPTH_RANKS && rows.count > FEW_ROWS)
        work.counts = mem_zeroed((work.all + 1) * BUCKETS, sizeof *work.counts);

    bool complete = sum_rows(&work);
    if (complete && work.counts)
        complete = rank_many(&work);
    else if (complete && depth == DEPTH_RANKS)
        rank_few(&work);
    free(work.counts);
    for (size_t index = 0; index <= work.all; index++)
        to_base_units(&work.groups[index], quantity);

    struct summaries result = {depth, generation_count, work.groups};
    summaries_free(complete ? out : &result);
    if (complete)
        *out = result;
    return complete;
}

const struct summary *summaries_get(const struct summaries *summaries, int generation)
{
    return &summaries->groups[generation == GEN_ALL ? summaries->generation_count + 1 : generation];
}

void summaries_free(struct summaries *summaries)
{
    for (int index = 0; summaries->groups && index < summaries->generation_count + 2; index++) {
        free(summaries->groups[index].points);
        free(summaries->groups[index].weights);
    }
    free(summaries->groups);
    *summaries = (struct summaries){0};
}
