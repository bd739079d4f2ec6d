#include "model/column.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/mem.h"

static void widen(struct column *column)
{
    column->wide = mem_resize(NULL, column->capacity, sizeof *column->wide);
    for (size_t row = 0; column->narrow && row < column->count; row++)
        column->wide[row] = column->narrow[row];
    free(column->narrow);
    column->narrow = NULL;
}

static void *extend(struct column *column, void *cells, size_t cell_size, size_t count)
{
    char *grown = mem_grow(cells, &column->capacity, count, cell_size);
    if (count > column->count) {
        memset(grown + column->count * cell_size, 0, (count - column->count) * cell_size);
        column->count = count;
    }
    return grown;
}

void column_set_slowly(struct column *column, size_t row, uint64_t value)
{
    assert(value <= VALUE_MAX);
    if (value >= UINT32_MAX && !column->wide)
        widen(column);
    if (column->wide) {
        column->wide = extend(column, column->wide, sizeof *column->wide, row + 1);
        column->wide[row] = value + 1;
    } else {
        column->narrow = extend(column, column->narrow, sizeof *column->narrow, row + 1);
        column->narrow[row] = (uint32_t)value + 1;
    }
}

void column_unset(struct column *column, size_t row)
{
    if (row >= column->count)
        return;
    if (column->narrow)
        column->narrow[row] = 0;
    else
        column->wide[row] = 0;
}

void column_read(const struct column *column, size_t first, size_t count, double *values)
{
    size_t stored = first < column->count ? size_min(count, column->count - first) : 0;
    if (column->narrow) {
        for (size_t i = 0; i < stored; i++)
            values[i] = (double)column->narrow[first + i] - 1;
    } else {
        for (size_t i = 0; i < stored; i++)
            values[i] = (double)((int64_t)column->wide[first + i] - 1);
    }
    /* A loop of its own, without branches, so that the compiler vectorises both. */
    for (size_t i = 0; i < stored; i++)
        values[i] = values[i] < 0 ? NAN : values[i];
    for (size_t i = stored; i < count; i++)
        values[i] = NAN;
}

void column_free(struct column *column)
{
    free(column->narrow);
    free(column->wide);
    *column = (struct column){0};
}
