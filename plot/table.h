/* A table that fits any width: it shortens long text, then gives up its least wanted columns. */
#ifndef GCPLOT_PLOT_TABLE_H
#define GCPLOT_PLOT_TABLE_H

#include "plot/grid.h"

enum column_kind {
    COLUMN_NUMBER, /* aligned right */
    COLUMN_TEXT,   /* aligned left, and may be shortened */
    COLUMN_BAR,    /* a picture of its cells' fractions, which other outputs may leave out */
};

/* The higher a column's rank, the sooner it is given up; of equals, the rightmost first. */
enum { RANK_ESSENTIAL, RANK_USEFUL, RANK_EXTRA, RANK_LUXURY };

struct table_column {
    char *header;
    enum column_kind kind;
    int rank;
    bool has_values; /* a column of empty cells is not shown */
};

struct table_cell {
    char *text; /* NULL where nothing is known */
    unsigned style;
    double fraction;
};

struct table {
    char *title; /* or NULL */
    struct table_column *columns;
    size_t column_count;
    struct table_cell *cells; /* row by row */
    size_t row_count;
    size_t cell_capacity;
    size_t cell_count;
};

struct table *table_create(const char *title);
void table_destroy(struct table *table);

/* All columns come before the first cell. */
void table_add_column(struct table *table, const char *header, enum column_kind kind, int rank);

/* Puts an arrow in its header, and keeps it from being given up. */
void table_mark_sorted(struct table *table, size_t column, bool descending);

/* Cells come in reading order. text is copied; NULL or "" leaves the cell empty. */
void table_add_cell(struct table *table, const char *text, unsigned style);
void table_add_bar(struct table *table, double fraction, unsigned style);

static inline const struct table_cell *table_cell(const struct table *table, size_t row,
                                                  size_t column)
{
    return &table->cells[row * table->column_count + column];
}

/* The title, if there is one, and the header row. */
int table_heading_rows(const struct table *table);
int table_rows(const struct table *table);
void table_draw(const struct table *table, struct canvas canvas);

/* The column that table_draw puts at x, or column_count if there is none. */
size_t table_column_at(const struct table *table, struct canvas canvas, int x);

#endif
