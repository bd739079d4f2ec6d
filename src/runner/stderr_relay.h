/* Stands in for the command's stderr, for a runtime that can log nowhere else. */
#ifndef GCPLOT_RUNNER_STDERR_RELAY_H
#define GCPLOT_RUNNER_STDERR_RELAY_H

#include <stdint.h>

#include "base/error.h"

/* Decides which bytes are the runtime's log, and which the program's own. */
struct log_filter {
    /* Takes at least the first line, which is whole, and appends what is the program's to `own`. */
    void (*take_line)(void *context, struct text *bytes, int64_t arrival_ns, struct buf *own);

    /* Optional: whether an unfinished line looks like the log's, and is worth a longer wait. */
    bool (*awaits_rest)(void *context, struct text start);

    /* Optional: the program's part of a line that was never finished. Without it, all is. */
    struct text (*own_part)(void *context, struct text start);
    void *context;
};

struct stderr_relay {
    int fd; /* NO_FD once every writer has gone */
    int child_fd;
    bool is_file; /* which has no end, but may always grow */
    struct log_filter filter;
    struct buf *kept;   /* if not NULL, the program's part is not shown, and its end is kept here */
    struct buf pending; /* not filtered yet */
    int64_t pending_since_ns;
};

/*
 * Output that is shown goes through a terminal if gcplot's own stderr is one, so that the program
 * behaves the same. A filter without take_line lets everything through.
 */
bool relay_open(struct stderr_relay *relay, struct log_filter filter, struct buf *kept,
                struct error *err);

/* For a file that some process uses as its stderr. Takes the descriptor. */
void relay_follow(struct stderr_relay *relay, int fd, struct log_filter filter);

/* Filters whatever has come, and passes the program's part on. Returns whether anything had. */
bool relay_serve(struct stderr_relay *relay);

/* If a process in the background still writes here, leaves one behind to pass its lines on. */
void relay_close(struct stderr_relay *relay);

#endif
