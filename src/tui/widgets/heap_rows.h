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

/* The row's name in the trail of open levels. The caller frees it. */
char *heap_row_title(const struct heap_level *level, size_t row);

/*
 * Says what keeps the row's objects alive or, for a variable, what it holds. This may take a pass
 * over the whole heap. The caller frees the text.
 */
char *heap_row_footnote(const struct heap_level *level, size_t row);

/* The text above the list of a LEVEL_OBJECT. It is safe to free a zeroed one. */
struct object_details {
    char *name;
    char *sizes;
    char *holder_path; /* NULL unless a variable holds the object */
    char *root_path;
};

struct object_details heap_object_details(const struct heap_level *level);
void object_details_free(struct object_details *details);

/*
 * Draws as many details as still leave room for the list, and then the names of the facets. Returns
 * the number of rows used.
 */
int heap_draw_object(const struct object_details *details, enum facet shown, struct canvas canvas);

#endif
