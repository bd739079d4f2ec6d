/*
 * Moving the cursor and the stretch in view along the timeline. The run must have records.
 * A direction is 1 or -1.
 */
#ifndef GCPLOT_TUI_WIDGETS_CURSOR_H
#define GCPLOT_TUI_WIDGETS_CURSOR_H

#include "tui/session.h"

/* Puts the cursor on the largest value in view, unless it is on a collection that is shown. */
void cursor_ensure(struct session *session);

/*
 * Divides the stretch in view into `columns` equal columns, and moves the cursor to the largest
 * value in the next column that has a collection.
 */
void cursor_move_column(struct session *session, int direction, int columns);

/* Like cursor_move_column, but goes to the column at x, or the nearest that has a collection. */
void cursor_move_to(struct session *session, double x, int columns);

/* Moves the cursor to the next collection that is not hidden. */
void cursor_step(struct session *session, int direction);
void cursor_to_end(struct session *session, int direction);

/* Moves the stretch in view by half its width. */
void cursor_pan(struct session *session, int direction);

/* Halves or doubles the stretch in view around the cursor. */
void cursor_zoom(struct session *session, bool in);

/*
 * Moves the cursor to the pause of this rank, where 1 is the longest. Returns the rank reached,
 * which is lower if the run has too few pauses.
 */
size_t cursor_to_worst(struct session *session, size_t rank);

#endif
