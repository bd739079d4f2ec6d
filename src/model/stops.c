#include "model/stops.h"

#include <stdlib.h>

#include "base/mem.h"

static const struct stop no_stop;
const struct stop_list unknown_stops = {&no_stop, 0};

void stop_table_set(struct stop_table *table, size_t row, struct stop_list list)
{
    if (list.count == 0 || list.count > STOPS_MAX) {
        column_set(&table->places, row, 0);
        return;
    }
    /* A parser may give a row the same list again each time that more of its input arrives. */
    struct stop_list old = stop_table_get(table, row);
    size_t first = old.count >= list.count ? (size_t)(old.items - table->items) : table->count;
    table->count = size_max(table->count, first + list.count);
    if (table->count > table->capacity)
        table->items = mem_grow(table->items, &table->capacity, table->count, sizeof *table->items);
    for (size_t i = 0; i < list.count; i++)
        table->items[first + i] = list.items[i];
    column_set(&table->places, row, first * STOP_PLACE_STEP + list.count);
    table->has_several |= list.count > 1;
}

void stop_table_free(struct stop_table *table)
{
    free(table->items);
    column_free(&table->places);
    *table = (struct stop_table){0};
}
