#include "plot/write_text.h"

#include "base/utf8.h"

static void write_style(struct buf *out, unsigned style, enum colouring colouring)
{
    unsigned ink = style & INK_MASK;
    buf_printf(out, "\x1B[0%s%s", style & STYLE_BOLD ? ";1" : "",
               style & STYLE_REVERSE ? ";7" : "");
    if (colouring == COLOUR_256 && ink_colour_256(ink) >= 0)
        buf_printf(out, ";38;5;%d", ink_colour_256(ink));
    else if (ink_colour_8(ink) >= 0)
        buf_printf(out, ";3%d", ink_colour_8(ink));
    buf_putc(out, 'm');
}

static void write_row(struct buf *out, const struct grid *grid, int y, enum colouring colouring)
{
    int end = grid->width;
    while (end > 0 && grid_cell(grid, end - 1, y)->codepoint == ' ')
        end--;
    unsigned style = INK_PLAIN;
    for (int x = 0; x < end; x++) {
        const struct cell *cell = grid_cell(grid, x, y);
        bool shows_style = cell->codepoint != ' ' || ((cell->style | style) & STYLE_REVERSE);
        if (colouring != COLOUR_NONE && cell->style != style && shows_style) {
            style = cell->style;
            write_style(out, style, colouring);
        }
        if (cell->codepoint)
            utf8_add(out, cell->codepoint);
    }
    if (style != INK_PLAIN)
        write_style(out, INK_PLAIN, colouring);
    buf_putc(out, '\n');
}

void grid_write_text(struct buf *out, const struct grid *grid, enum colouring colouring)
{
    for (int y = 0; y < grid->height; y++)
        write_row(out, grid, y, colouring);
}
