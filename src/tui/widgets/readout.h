/* The collection under the cursor, in words. */
#ifndef GCPLOT_TUI_WIDGETS_READOUT_H
#define GCPLOT_TUI_WIDGETS_READOUT_H

#include "tui/session.h"

/* One line: as many of its fields as fit. */
void readout_draw(const struct session *session, struct canvas canvas);

/* Every field, then its neighbours and the marks among them. */
void readout_draw_details(const struct session *session, struct canvas canvas);

#endif
