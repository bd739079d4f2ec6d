/*
 * A grid of character cells, which the screen, a CI log and a test all share.
 *
 * Everything is drawn in Unicode. An ASCII grid swaps in the nearest ASCII itself, and control
 * characters never reach a cell.
 */
#ifndef GCPLOT_PLOT_GRID_H
#define GCPLOT_PLOT_GRID_H

#include <stdint.h>

#include "base/buf.h"

enum charset { CHARSET_ASCII, CHARSET_BLOCKS, CHARSET_BRAILLE };

/* A style is one ink, named by its role, with any of the flags. */
enum style {
    INK_PLAIN,
    INK_FAINT,
    INK_ALERT,
    INK_GOOD,
    INK_SERIES, /* the first of SERIES_INKS */
    INK_MASK = 0x0F,
    STYLE_BOLD = 0x10,
    STYLE_REVERSE = 0x20,
};

enum { SERIES_INKS = 6, INK_COUNT = INK_SERIES + SERIES_INKS };

static inline unsigned series_ink(int index)
{
    return (unsigned)(INK_SERIES + index % SERIES_INKS);
}

/* Colours that stay apart for colour-blind readers, on dark and on light. -1 is the default. */
int ink_colour_256(unsigned ink);
int ink_colour_8(unsigned ink);

struct cell {
    uint32_t codepoint; /* 0 in the second cell of a wide character */
    uint8_t style;
};

struct grid {
    int width;
    int height;
    enum charset charset;
    struct cell *cells;
};

void grid_init(struct grid *grid, int width, int height, enum charset charset);
void grid_free(struct grid *grid);

static inline struct cell *grid_cell(const struct grid *grid, int x, int y)
{
    return &grid->cells[(size_t)y * (size_t)grid->width + (size_t)x];
}

/* A rectangle of a grid, of any size down to nothing. Drawing outside it has no effect. */
struct canvas {
    struct grid *grid;
    int x;
    int y;
    int width;
    int height;
};

struct canvas grid_canvas(struct grid *grid);

/* Cut to fit at the right and the bottom. x and y must not be negative. */
struct canvas canvas_part(struct canvas canvas, int x, int y, int width, int height);

/* Rows from y on. */
static inline struct canvas canvas_below(struct canvas canvas, int y)
{
    return canvas_part(canvas, 0, y, canvas.width, canvas.height - y);
}

/* glyph is one character, one column wide. */
void canvas_put(struct canvas canvas, int x, int y, const char *glyph, unsigned style);
void canvas_put_codepoint(struct canvas canvas, int x, int y, uint32_t codepoint, unsigned style);
void canvas_repeat(struct canvas canvas, int x, int y, int count, const char *glyph,
                   unsigned style);

/* Returns the column after the text. What passes the right edge is replaced by an ellipsis. */
int canvas_text(struct canvas canvas, int x, int y, const char *text, unsigned style);

/* Ends just before column `end`. */
void canvas_text_right(struct canvas canvas, int end, int y, const char *text, unsigned style);

/* Wraps at blanks, and returns the number of rows that it needs, even on a canvas too low. */
int canvas_wrap(struct canvas canvas, const char *text, unsigned style);

bool canvas_is_blank(struct canvas canvas, int x, int y);
void canvas_add_style(struct canvas canvas, unsigned flags);
void canvas_set_style(struct canvas canvas, unsigned style);

/* Marks a selection, in a way that needs no colour. */
static inline void canvas_highlight(struct canvas canvas)
{
    canvas_set_style(canvas, STYLE_REVERSE);
}

/* Copies rows of another grid, from first_row on. */
void canvas_copy(struct canvas canvas, const struct grid *source, int first_row);

int text_columns(const char *text, enum charset charset);

/* The text as a grid of that charset would show it. */
void text_for_charset(struct buf *out, struct text text, enum charset charset);

#endif
