/* The list of keys, made from the key table. */
#ifndef GCPLOT_TUI_WIDGETS_KEY_HELP_H
#define GCPLOT_TUI_WIDGETS_KEY_HELP_H

#include "tui/widgets/scroll.h"

void help_draw(struct pager *pager, struct canvas canvas);

#endif
