#include "parsers/gcplot/order.h"

#include <stdlib.h>

#include "base/mem.h"

static void sort_by_number(struct records *records, const struct column *numbers)
{
    int64_t *keys = mem_zeroed(records->count, sizeof *keys);
    for (size_t row = 0; row < records->count; row++) {
        uint64_t number = 0;
        column_get(numbers, row, &number);
        keys[row] = (int64_t)number;
    }
    records_sort_by(records, keys);
    free(keys);
}

void order_rows(struct run *run, const struct column *numbers)
{
    struct records *records = &run->records;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    bool in_order = true;
    for (size_t row = 0; row < records->count; row++) {
        uint64_t number = 0;
        if (!column_get(numbers, row, &number)) {
            records_sort_by_start(records);
            return;
        }
        in_order &= number >= highest;
        lowest = number < lowest ? number : lowest;
        highest = number > highest ? number : highest;
    }
    if (!in_order)
        sort_by_number(records, numbers);
    if (records->count && highest - lowest >= records->count) {
        run->sampled = true;
        run_warn(run, "only %zu of the collections numbered %ju to %ju have a row", records->count,
                 (uintmax_t)lowest, (uintmax_t)highest);
    }
}
