/*
 * Sends each line to the parsers that it wakes, and to those with a block open for its process.
 * Other lines are passed over without being looked at one by one.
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

/* Cleaned lines. Only the last of the file may lack its LF. */
void router_feed(struct router *router, struct text lines);

/* A line whose prefix and message are known already. */
void router_feed_split(struct router *router, const struct line *line);

/* Counts a line that could not be fed, as damage. */
void router_skip_line(struct router *router, const char *reason);

/* Also feeds a line that was waiting for its continuation. */
void router_destroy(struct router *router);

#endif
