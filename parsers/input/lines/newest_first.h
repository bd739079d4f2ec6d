/* Logs that list their newest line first, as journalctl -r and many log viewers do. */
#ifndef GCPLOT_PARSERS_INPUT_LINES_NEWEST_FIRST_H
#define GCPLOT_PARSERS_INPUT_LINES_NEWEST_FIRST_H

#include "parsers/input/stream.h"

/*
 * Whether the times at the start of the stream only ever go back. With may_wait it reads on until
 * it can tell; otherwise it goes by what is buffered.
 */
bool is_newest_first(struct stream *in, bool may_wait);

/*
 * Reads all of `in` into a temporary file, and opens a stream of its entries from the last to the
 * first. An entry is a line with a time and the lines without one that follow it. What comes before
 * the first entry, such as a table's header, stays first. Returns the number of lines.
 */
uint64_t oldest_first_open(struct stream *in, struct stream *reversed);

#endif
