#include "tui/widgets/listing.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/timeline.h"
#include "base/mem.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

/* Rows, each with an integer key. Sorting by the keys gives the order that was asked for. */
struct keyed {
    uint64_t *keys;
    uint32_t *rows;
    size_t count;
};

static struct keyed keyed_with_room(size_t count)
{
    return (struct keyed){mem_resize(NULL, count, sizeof(uint64_t)),
                          mem_resize(NULL, count, sizeof(uint32_t)), 0};
}

/* Names sort by their first bytes, which is enough to tell causes apart. */
static uint64_t name_key(const char *name)
{
    uint64_t key = 0;
    for (int i = 0; i < 7; i++)
        key = key << 8 | (unsigned char)(*name ? *name++ : 0);
    return key;
}

/* UINT64_MAX for a row without a value. */
static uint64_t key_of(const struct records *records, struct record_column order, size_t row,
                       double value)
{
    uint64_t number = 0;
    switch (order.field) {
    case FIELD_GENERATION:
        return records->generations[row];
    case FIELD_TAG:
        if (!column_get(&records->tags[order.which], row, &number))
            return UINT64_MAX;
        return name_key(records_tag(records, (enum tag)order.which, row)) << 7 | (number & 0x7F);
    case FIELD_VALUE:
        memcpy(&number, &value, sizeof number);
        return isnan(value) ? UINT64_MAX : number;
    default:
        return row;
    }
}

static bool gather(struct keyed *keyed, const struct records *records,
                   const struct listing_request *request, const struct interrupt *interrupt)
{
    double values[RECORDS_BLOCK] = {0};
    bool passes[RECORDS_BLOCK];
    for (size_t done = 0; done < request->rows.count; done += RECORDS_BLOCK) {
        if (interrupted_at(interrupt, done))
            return false;
        struct rows block = {request->rows.first + done,
                             size_min(RECORDS_BLOCK, request->rows.count - done)};
        filter_block(request->filter, records, block, passes);
        if (request->order.field == FIELD_VALUE)
            records_read(records, (enum quantity)request->order.which, block, values);
        for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
            if (!passes[i] || generation_is_hidden(request->hidden, records->generations[row]))
                continue;
            uint64_t key = key_of(records, request->order, row, values[i]);
            keyed->keys[keyed->count] =
                request->descending && key != UINT64_MAX ? UINT64_MAX - 1 - key : key;
            keyed->rows[keyed->count++] = (uint32_t)row;
        }
    }
    return true;
}

/* One stable pass of a radix sort. A digit that all keys share is passed over. */
static bool sort_by_digit(struct keyed *keyed, struct keyed *spare, int shift,
                          const struct interrupt *interrupt)
{
    size_t starts[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < keyed->count; i++) {
        if (interrupted_at(interrupt, i))
            return false;
        starts[keyed->keys[i] >> shift & (DIGIT_VALUES - 1)]++;
    }
    for (size_t digit = 0, before = 0; digit < DIGIT_VALUES; digit++) {
        size_t count = starts[digit];
        if (count == keyed->count)
            return true;
        starts[digit] = before;
        before += count;
    }
    for (size_t i = 0; i < keyed->count; i++) {
        if (interrupted_at(interrupt, i))
            return false;
        size_t to = starts[keyed->keys[i] >> shift & (DIGIT_VALUES - 1)]++;
        spare->keys[to] = keyed->keys[i];
        spare->rows[to] = keyed->rows[i];
    }
    struct keyed sorted = {spare->keys, spare->rows, keyed->count};
    *spare = *keyed;
    *keyed = sorted;
    return true;
}

static bool keeps_row_order(const struct listing_request *request)
{
    return !request->descending && request->order.field != FIELD_GENERATION &&
           request->order.field != FIELD_TAG && request->order.field != FIELD_VALUE;
}

bool listing_make(struct listing *listing, const struct records *records,
                  const struct listing_request *request, const struct interrupt *interrupt)
{
    const struct filter *filter = request->filter;
    listing_free(listing);
    if (keeps_row_order(request) && !request->hidden && !filter->generations && !filter->tags &&
        !filter->condition_count) {
        *listing = (struct listing){.count = request->rows.count, .first = request->rows.first};
        return true;
    }
    struct keyed keyed = keyed_with_room(request->rows.count);
    bool complete = gather(&keyed, records, request, interrupt);
    struct keyed spare = keyed_with_room(keyed.count);
    for (int shift = 0; complete && !keeps_row_order(request) && shift < 64; shift += DIGIT_BITS)
        complete = sort_by_digit(&keyed, &spare, shift, interrupt);
    free(spare.keys);
    free(spare.rows);
    free(keyed.keys);
    *listing = (struct listing){.count = complete ? keyed.count : 0, .rows = keyed.rows};
    return complete;
}

void listing_free(struct listing *listing)
{
    free(listing->rows);
    *listing = (struct listing){0};
}
