/*
 * Sends each line to the parsers that want it. A parser wants a line that holds one of its
 * triggers, which is said to wake it, and every line of a process for which it has a block open.
 * All other lines are skipped in bulk.
 */
#ifndef GCPLOT_PARSERS_ROUTER_H
#define GCPLOT_PARSERS_ROUTER_H

#include "parsers/sink.h"

struct input_state;
struct router;

/* only lists the formats to look for, NULL-terminated; it is NULL for all. */
struct router *router_create(struct input_state *input, const struct format *const *only);

/* For a document format that holds log lines, such as an IDE's export. */
struct router *router_create_within(struct sink *document);

/* Feeds lines that clean_lines has cleaned. Only the file's last line may lack its LF. */
void router_feed(struct router *router, struct text lines);

/* Feeds one line whose prefix and message the caller has already filled in. */
void router_feed_split(struct router *router, const struct line *line);

/* Counts a line that could not be fed, as damage. */
void router_skip_line(struct router *router, const char *reason);

/* Feeds any line that was still waiting for its continuation, and then frees the router. */
void router_destroy(struct router *router);

#endif
