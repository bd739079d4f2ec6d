#include "parsers/gcplot/order.h"

#include <stdlib.h>

#include "base/mem.h"

struct numbered_row {
    uint64_t number;
    size_t row;
};

static int compare_numbered_rows(const void *left, const void *right)
{
    const struct numbered_row *a = left;
    const struct numbered_row *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void sort_by_number(struct records *records, const struct column *numbers)
{
    struct numbered_row *order = mem_zeroed(records->count, sizeof *order);
    for (size_t row = 0; row < records->count; row++) {
        order[row].row = row;
        column_get(numbers, row, &order[row].number);
    }
    qsort(order, records->count, sizeof *order, compare_numbered_rows);
    struct records sorted = {0};
    for (size_t i = 0; i < records->count; i++) {
        struct collection collection = records_get(records, order[i].row);
        records_add(&sorted, &collection);
    }
    free(order);
    records_free(records);
    *records = sorted;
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
