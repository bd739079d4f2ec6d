#include "parsers/ghc/allocation.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

static void tallies_push(struct tallies *tallies, struct tally tally)
{
    if (tallies->count == tallies->capacity)
        tallies->items =
            mem_grow(tallies->items, &tallies->capacity, tallies->count + 1, sizeof tally);
    tallies->items[tallies->count++] = tally;
}

/* Anything past VALUE_MAX stays there, and is never stored. */
static uint64_t add_bytes(uint64_t a, uint64_t b)
{
    return a + b > VALUE_MAX ? VALUE_MAX + 1 : a + b;
}

/* The number of rounds that began no later than a time, given that `least` did. */
static size_t rounds_by(const struct tallies *rounds, size_t least, uint64_t time_ns)
{
    size_t high = least;
    for (size_t step = 1; high < rounds->count && rounds->items[high].time_ns <= time_ns;
         step *= 2) {
        least = high + 1;
        high += step;
    }
    for (high = size_min(high, rounds->count); least < high;) {
        size_t middle = least + (high - least) / 2;
        if (rounds->items[middle].time_ns <= time_ns)
            least = middle + 1;
        else
            high = middle;
    }
    return least;
}

static void add_waiting(struct tallies *rounds, struct allocator *allocator, bool whole)
{
    struct tallies *waiting = &allocator->waiting;
    size_t done = 0;
    for (; done < waiting->count; done++) {
        size_t reached = rounds_by(rounds, allocator->reached, waiting->items[done].time_ns);
        if (reached == rounds->count && !whole)
            break;
        allocator->reached = reached;
        if (reached) {
            struct tally *round = &rounds->items[reached - 1];
            round->bytes = add_bytes(round->bytes, waiting->items[done].bytes);
        }
    }
    waiting->count -= done;
    if (done)
        memmove(waiting->items, waiting->items + done, waiting->count * sizeof *waiting->items);
}

bool allocation_note(struct allocation *allocation, size_t capability, uint64_t time_ns,
                     uint64_t total)
{
    if (capability >= allocation->allocator_count) {
        allocation->allocators = mem_grow(allocation->allocators, &allocation->allocator_capacity,
                                          capability + 1, sizeof(struct allocator));
        while (allocation->allocator_count <= capability)
            allocation->allocators[allocation->allocator_count++] = (struct allocator){0};
    }
    struct allocator *allocator = &allocation->allocators[capability];
    if (total < allocator->total || total > VALUE_MAX)
        return false;
    struct tallies *waiting = &allocator->waiting;
    if (waiting->count == waiting->capacity && waiting->count) {
        add_waiting(&allocation->rounds, allocator, false);
        /* Room for as many again, so that a full queue is not moved for every reading. */
        waiting->items =
            mem_grow(waiting->items, &waiting->capacity, 2 * waiting->count, sizeof(struct tally));
    }
    tallies_push(capability ? waiting : &allocation->rounds,
                 (struct tally){time_ns, total - allocator->total});
    allocator->total = total;
    allocator->readings++;
    return true;
}

void allocation_catch_up(struct allocation *allocation, bool whole)
{
    for (size_t i = 1; i < allocation->allocator_count; i++)
        add_waiting(&allocation->rounds, &allocation->allocators[i], whole);
}

double allocation_total(const struct allocation *allocation)
{
    double total = allocation->allocator_count ? 0 : NAN;
    for (size_t i = 0; i < allocation->allocator_count; i++)
        total += (double)allocation->allocators[i].total;
    return total;
}

size_t allocation_readings(const struct allocation *allocation)
{
    size_t most = 0;
    for (size_t i = 0; i < allocation->allocator_count; i++)
        most = size_max(most, allocation->allocators[i].readings);
    return most;
}

static size_t finished_rounds(const struct allocation *allocation, size_t capabilities, bool whole)
{
    size_t count = allocation->rounds.count;
    for (size_t i = 1; i < capabilities && !whole; i++)
        count = size_min(count,
                         i < allocation->allocator_count ? allocation->allocators[i].reached : 0);
    return count;
}

void allocation_assign(const struct allocation *allocation, size_t capabilities, bool whole,
                       struct records *records, int64_t origin_ns)
{
    const struct tally *rounds = allocation->rounds.items;
    size_t count = finished_rounds(allocation, capabilities, whole);
    size_t next = 0;
    for (size_t row = 0; row < records->count; row++) {
        uint64_t start_ns = (uint64_t)(records->starts_ns[row] - origin_ns);
        uint64_t bytes = 0;
        /* In a log with gaps, a round between two collections is of one that is missing. */
        for (; next < count && rounds[next].time_ns < start_ns; next++)
            bytes = whole ? add_bytes(bytes, rounds[next].bytes) : 0;
        if (next == count)
            return;
        if (row + 1 < records->count &&
            (int64_t)rounds[next].time_ns >= records->starts_ns[row + 1] - origin_ns)
            continue;
        bytes = add_bytes(bytes, rounds[next++].bytes);
        if (bytes <= VALUE_MAX)
            column_set(&records->columns[Q_ALLOCATED], row, bytes);
    }
}

void allocation_free(struct allocation *allocation)
{
    for (size_t i = 0; i < allocation->allocator_count; i++)
        free(allocation->allocators[i].waiting.items);
    free(allocation->allocators);
    free(allocation->rounds.items);
    *allocation = (struct allocation){0};
}
