#include "tui/widgets/key_help.h"

#include "base/mem.h"

enum { KEY_COLUMNS = 10, COLUMN_WIDTH = 39 };

static int rows_of_table(void)
{
    int rows = 0;
    for (const struct binding *binding = key_table(); binding->action; binding++)
        rows += binding->heading ? 3 : 1;
    return rows;
}

/* In two columns where they fit; the second starts at the first heading past the middle. */
static int draw_bindings(struct canvas canvas)
{
    int middle = canvas.width >= 2 * COLUMN_WIDTH ? rows_of_table() * 2 / 5 : rows_of_table();
    int x = 0;
    int y = 0;
    int bottom = 0;
    for (const struct binding *binding = key_table(); binding->action; binding++) {
        if (binding->heading && x == 0 && y >= middle) {
            x = COLUMN_WIDTH;
            y = 0;
        }
        if (binding->heading) {
            y += y > 0;
            canvas_text(canvas, x, y++, binding->heading, STYLE_BOLD);
        }
        canvas_text(canvas, x + 1, y, binding_keys(binding).text, INK_SERIES | STYLE_BOLD);
        canvas_text(canvas, x + 1 + KEY_COLUMNS, y++, binding->help, INK_PLAIN);
        bottom = int_max(bottom, y);
    }
    return bottom;
}

void help_draw(struct pager *pager, struct canvas canvas)
{
    grid_free(&pager->grid);
    grid_init(&pager->grid, canvas.width - 1, rows_of_table(), canvas.grid->charset);
    pager->grid.height = draw_bindings(grid_canvas(&pager->grid));
    pager->height = canvas.height;
    pager->revision = 1;
    pager_draw(pager, canvas);
}
