/*
 * The separate times for which a collection stopped the program. Most collections stop it once, for
 * their whole pause, and nothing is stored for them here.
 */
#ifndef GCPLOT_MODEL_STOPS_H
#define GCPLOT_MODEL_STOPS_H

#include "base/clock.h"
#include "model/column.h"

/* The most stops that are kept of one collection. */
enum { STOPS_MAX = 32, STOP_PLACE_STEP = 2 * STOPS_MAX };

struct stop {
    int64_t offset_ns; /* from the start of its collection, or TIME_NONE */
    uint64_t length_ns;
};

/*
 * One collection's stops, in order. They add up to its pause, followed by its remark if it has one.
 * With NULL items there is no list. An empty list means that the stops are not known.
 */
struct stop_list {
    const struct stop *items;
    size_t count;
};

extern const struct stop_list unknown_stops;

/* The lists of all the rows that have one. A zeroed table is empty. */
struct stop_table {
    struct stop *items;
    size_t count;
    size_t capacity;
    struct column places; /* for each row: where its list starts in items, and how long it is */
    bool has_several;     /* some list has more than one stop */
};

/* Copies the list, which must not point into this table. One that is too long becomes unknown. */
void stop_table_set(struct stop_table *table, size_t row, struct stop_list list);

/* The list is valid until the table next changes. */
static inline struct stop_list stop_table_get(const struct stop_table *table, size_t row)
{
    uint64_t place = 0;
    if (!column_get(&table->places, row, &place))
        return (struct stop_list){0};
    if (place == 0)
        return unknown_stops;
    return (struct stop_list){table->items + place / STOP_PLACE_STEP, place % STOP_PLACE_STEP};
}

void stop_table_free(struct stop_table *table);

#endif
