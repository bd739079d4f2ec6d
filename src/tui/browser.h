/*
 * The event loop. While input is read it runs inside the reader's monitor, so one thread serves
 * both and the runs never change under a frame. Afterwards it runs on its own.
 */
#ifndef GCPLOT_TUI_BROWSER_H
#define GCPLOT_TUI_BROWSER_H

#include "analysis/compare/compare.h"
#include "plot/grid.h"
#include "present/heap/heap_page.h"

struct browser_setup {
    enum charset charset;
    bool with_colour;
    struct heap_options heap;

    /* The runs as they are now; they stay valid until the next call, or the next read. */
    const struct run_list *(*current_runs)(void *context);
    void *context;
};

/* Where the reading stands. */
struct browser_input {
    int fd;
    bool is_live;   /* more may come at any time: draw what there is */
    bool caught_up; /* a file, which select cannot wait on, has nothing new */
    struct label progress;
};

struct browser;

/* NULL if the terminal cannot show it. The screen is not taken until there is cause. */
struct browser *browser_create(const struct browser_setup *setup);

/* Serves the user until the input is worth reading. False if the user has quit. */
bool browser_wait(struct browser *browser, const struct browser_input *input);

/* Once all is read: serves the user to the end. diff and message may be NULL. False: no screen. */
bool browser_run(struct browser *browser, const struct diff *diff, const char *message);

/* Restores the terminal. */
void browser_destroy(struct browser *browser);

#endif
