#include "tui/widgets/scroll.h"

#include <limits.h>

#include "base/mem.h"

enum { WHEEL_ROWS = 3 };

/* Rows that an action moves by. */
static int distance(enum action action, int height)
{
    switch (action) {
    case ACTION_UP:
        return -1;
    case ACTION_DOWN:
        return 1;
    case ACTION_WHEEL_UP:
        return -WHEEL_ROWS;
    case ACTION_WHEEL_DOWN:
        return WHEEL_ROWS;
    case ACTION_PAGE_UP:
        return -int_max(height - 1, 1);
    case ACTION_PAGE_DOWN:
        return int_max(height - 1, 1);
    case ACTION_HOME:
        return -INT_MAX / 2;
    case ACTION_END:
        return INT_MAX / 2;
    default:
        return 0;
    }
}

size_t list_fit(struct list *list, size_t count, int first_y, int height)
{
    size_t rows = size_min((size_t)int_max(height, 1), count);
    list->count = count;
    list->first_y = first_y;
    list->height = height;
    list->selected = count ? size_min(list->selected, count - 1) : 0;
    list->top = size_min(size_min(list->top, list->selected), count - rows);
    if (rows && list->selected >= list->top + rows)
        list->top = list->selected - rows + 1;
    return rows;
}

void list_draw_selection(const struct list *list, struct canvas canvas)
{
    int y = list->first_y + (int)(list->selected - list->top);
    if (list->count)
        canvas_highlight(canvas_part(canvas, 0, y, canvas.width, 1));
}

bool list_act(struct list *list, const struct event *event)
{
    if (list->count == 0)
        return false;
    int y = event->y - list->first_y;
    if (event->action == ACTION_CLICK && y >= 0 && y < list->height &&
        list->top + (size_t)y < list->count) {
        bool again = list->selected == list->top + (size_t)y;
        list->selected = list->top + (size_t)y;
        return again;
    }
    int rows = distance(event->action, list->height);
    if (rows < 0)
        list->selected -= size_min(list->selected, (size_t)-rows);
    else
        list->selected = size_min(list->selected + (size_t)rows, list->count - 1);
    return event->action == ACTION_OPEN;
}

bool pager_is_stale(const struct pager *pager, const struct session *session, struct canvas canvas)
{
    return pager->revision != session->revision || pager->height != canvas.height ||
           pager->grid.width != pager_layout(canvas).width;
}

void pager_fill(struct pager *pager, const struct session *session, const struct page *page,
                struct layout layout, struct canvas canvas, int *block_tops)
{
    grid_free(&pager->grid);
    if (!session_is_busy(session))
        layout_page(page, layout, &pager->grid, block_tops);
    pager->height = canvas.height;
    pager->revision = session_is_busy(session) ? 0 : session->revision;
}

void pager_draw(struct pager *pager, struct canvas canvas)
{
    if (pager->revision == 0) {
        view_draw_working(canvas);
        return;
    }
    int hidden = pager->grid.height - canvas.height;
    pager->top = int_clamp(pager->top, 0, hidden);
    canvas_copy(canvas, &pager->grid, pager->top);
    if (pager->top > 0)
        canvas_put(canvas, canvas.width - 1, 0, "▲", STYLE_BOLD);
    if (pager->top < hidden)
        canvas_put(canvas, canvas.width - 1, canvas.height - 1, "▼", STYLE_BOLD);
}

void pager_act(struct pager *pager, const struct event *event)
{
    pager->top = int_clamp(pager->top + distance(event->action, pager->height), 0,
                           pager->grid.height - pager->height);
}

void pager_free(struct pager *pager)
{
    grid_free(&pager->grid);
}
