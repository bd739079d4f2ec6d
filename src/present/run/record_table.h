/* Tables with a row for each collection, and a column for each thing that the run records. */
#ifndef GCPLOT_PRESENT_RUN_RECORD_TABLE_H
#define GCPLOT_PRESENT_RUN_RECORD_TABLE_H

#include "present/page.h"

struct record_column {
    enum {
        FIELD_NUMBER,
        FIELD_GENERATION,
        FIELD_OFFSET,
        FIELD_CLOCK,
        FIELD_TAG,
        FIELD_VALUE
    } field;
    int which; /* the tag or the quantity */
};

enum { RECORD_COLUMNS_MAX = 4 + TAG_COUNT + RECORD_QUANTITIES };

struct record_columns {
    struct record_column items[RECORD_COLUMNS_MAX];
    size_t count;
};

struct record_columns record_columns_of(const struct run *run);
const char *record_column_name(struct record_column column);

/* The text of one cell, which is empty if the collection has no such value. */
struct label record_field(const struct run *run, struct record_column column, size_t row);

struct table *records_table(const char *title, const struct record_columns *columns);
void records_table_add(struct table *table, const struct record_columns *columns,
                       const struct run *run, size_t row);

/* Adds the table of the longest stops, and a note if some of them probably came at exit. */
void present_longest_pauses(struct page *page, struct analysis *analysis);

#endif
