/* The tables of a run. One that the run cannot fill has no rows. */
#ifndef GCPLOT_PRESENT_TABLES_H
#define GCPLOT_PRESENT_TABLES_H

#include "analysis/analysis.h"
#include "plot/table.h"

struct table *generation_table(struct analysis *analysis);
struct table *percentile_table(struct analysis *analysis, enum quantity quantity);
struct table *cause_table(struct analysis *analysis);
struct table *longest_pauses_table(struct analysis *analysis);

/* Marks other than waits, which are too many to list. */
struct table *marks_table(const struct run *run);

/* A table of single collections: its columns for this run, then a row for each. */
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
struct table *records_table(const char *title, const struct record_columns *columns);
void records_table_add(struct table *table, const struct record_columns *columns,
                       const struct run *run, size_t row);

#endif
