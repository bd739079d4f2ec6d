/* Draws a level of the Heap view. Figures come first, so that names get all that is left. */
#ifndef GCPLOT_TUI_WIDGETS_HEAP_ROWS_H
#define GCPLOT_TUI_WIDGETS_HEAP_ROWS_H

#include "plot/grid.h"
#include "tui/widgets/heap_level.h"

/* Each of these takes one row. The column that the level is sorted by stands out. */
void heap_draw_header(const struct heap_level *level, enum heap_sort sort, struct canvas line);
void heap_draw_row(const struct heap_level *level, size_t row, struct canvas line);

/* The order that a click on the header asks for. */
enum heap_sort heap_sort_at(const struct heap_level *level, int width, int x);

/* What the row is called in the trail of levels. The caller frees it, as it does the next. */
char *heap_row_title(const struct heap_level *level, size_t row);

/* What keeps the row alive or, for a variable, what it holds. It can take a pass over the heap. */
char *heap_row_footnote(const struct heap_level *level, size_t row);

/* What stands above the list of a LEVEL_OBJECT. Zeroed, it can be freed. */
struct object_details {
    char *name;
    char *sizes;
    char *holder_path; /* NULL unless a variable holds the object */
    char *root_path;
};

struct object_details heap_object_details(const struct heap_level *level);
void object_details_free(struct object_details *details);

/* As much as leaves room for a list, and the names of the facets. Returns the rows that it took. */
int heap_draw_object(const struct object_details *details, enum facet shown, struct canvas canvas);

#endif
