/* A grid as lines of text. */
#ifndef GCPLOT_PLOT_WRITE_TEXT_H
#define GCPLOT_PLOT_WRITE_TEXT_H

#include "plot/grid.h"

enum colouring { COLOUR_NONE, COLOUR_8, COLOUR_256 };

/* Without trailing blanks, and with COLOUR_NONE without any escape code. */
void grid_write_text(struct buf *out, const struct grid *grid, enum colouring colouring);

#endif
