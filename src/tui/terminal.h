/* The screen and the keyboard: all that touches ncurses. Keys come from /dev/tty, not stdin. */
#ifndef GCPLOT_TUI_TERMINAL_H
#define GCPLOT_TUI_TERMINAL_H

#include "plot/grid.h"
#include "tui/keys.h"

struct terminal;

/* Whether TERM is known and can place the cursor, and there is a keyboard. */
bool terminal_is_usable(void);

/*
 * Takes over the screen, or returns NULL. Until terminal_close, signals that would end the program
 * are only noted, so that the screen can be restored first.
 */
struct terminal *terminal_open(bool with_colour);

/* Restores the screen. If a signal was noted meanwhile, it then ends the program. */
void terminal_close(struct terminal *terminal);

/* Whether a signal has asked the program to end, or the terminal has gone. */
bool terminal_must_close(const struct terminal *terminal);

/* An empty grid of the screen's size. */
void terminal_grid(struct grid *grid, enum charset charset);
void terminal_paint(const struct grid *grid);

/* PRESS_NONE if no key is waiting. */
struct press terminal_take_press(struct terminal *terminal);
bool terminal_has_press(struct terminal *terminal);

/*
 * Sleeps until there is a key or a signal, fd is readable, or the time is up; fd and timeout_ns
 * may be -1 for none. Returns whether fd is readable.
 */
bool terminal_wait(struct terminal *terminal, int fd, int64_t timeout_ns);

#endif
