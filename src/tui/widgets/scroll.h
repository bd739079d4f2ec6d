/* Two ways to scroll: a list with a selected row, and a pager over a page that is already drawn. */
#ifndef GCPLOT_TUI_WIDGETS_SCROLL_H
#define GCPLOT_TUI_WIDGETS_SCROLL_H

#include "base/mem.h"
#include "present/layout.h"
#include "tui/view.h"

/* Starts zeroed. */
struct list {
    size_t selected;
    size_t top;
    size_t count;
    int first_y; /* of its rows on the view's canvas */
    int height;
};

/* Call when drawing. Keeps the selection in range and in sight, and returns the rows to draw. */
size_t list_fit(struct list *list, size_t count, int first_y, int height);

/* Highlights the selection, in a way that needs no colour. */
void list_draw_selection(const struct list *list, struct canvas canvas);

/* Handles keys that move, the wheel and clicks. True for Enter, or a click on the selected row. */
bool list_act(struct list *list, const struct event *event);

/* Starts zeroed. */
struct pager {
    struct grid grid;
    int top;
    int height;        /* of the canvas that it was filled for */
    uint64_t revision; /* the session's revision when it was filled; 0 forces a refill */
};

bool pager_is_stale(const struct pager *pager, const struct session *session, struct canvas canvas);

/* The report's layout for this canvas, for a view to adjust. */
static inline struct layout pager_layout(struct canvas canvas)
{
    return report_layout(int_max(canvas.width - 1, 0), canvas.grid->charset);
}

/*
 * Lays the page out in the pager. If the session is busy, the pager stays stale, so that it is
 * filled again for the next frame. block_tops is as for layout_page.
 */
void pager_fill(struct pager *pager, const struct session *session, const struct page *page,
                struct layout layout, struct canvas canvas, int *block_tops);
void pager_draw(struct pager *pager, struct canvas canvas);
void pager_act(struct pager *pager, const struct event *event);
void pager_free(struct pager *pager);

#endif
