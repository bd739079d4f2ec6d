/*
 * Moving the cursor and the stretch in view along the timeline. The run must have records.
 * A direction is 1 or -1.
 */
#ifndef GCPLOT_TUI_WIDGETS_CURSOR_H
#define GCPLOT_TUI_WIDGETS_CURSOR_H

#include "tui/session.h"

/* Puts the cursor on the largest value in view, unless it is on a collection that is shown. */
void cursor_ensure(struct session *session);

/* To the largest value in the next of `columns` equal columns that has any. */
void cursor_move_column(struct session *session, int direction, int columns);

/* The same for the column at x, or the nearest that has any. */
void cursor_move_to(struct session *session, double x, int columns);

/* To the next collection that is shown. */
void cursor_step(struct session *session, int direction);
void cursor_to_end(struct session *session, int direction);

/* Moves the stretch in view by half its width. */
void cursor_pan(struct session *session, int direction);

/* Halves or doubles the stretch in view around the cursor. */
void cursor_zoom(struct session *session, bool in);

/* To the rank-th longest pause, from 1. Returns the rank reached: lower if there are few. */
size_t cursor_to_worst(struct session *session, size_t rank);

#endif
