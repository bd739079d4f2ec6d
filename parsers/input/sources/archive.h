/*
 * Reads zip and tar archives with libarchive, from files and pipes alike. The magic number is
 * checked here first, because libarchive's own detection takes a CSV file for an mtree listing.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_ARCHIVE_H
#define GCPLOT_PARSERS_INPUT_SOURCES_ARCHIVE_H

#include "parsers/input/stream.h"

/* The files of a zip or tar archive, in turn. */
struct members;

bool members_recognised(struct text head);
struct members *members_open(struct stream *in);

/*
 * Opens the next regular file as *contents, which must be closed before the next call. *name is
 * valid until that call. Returns false if there are no more.
 */
bool members_next(struct members *members, const char **name, struct stream *contents);

/* Why the archive ended early. If that was inside a member, it is on that stream too. */
const struct stream_fault *members_fault(const struct members *members);
void members_close(struct members *members);

#endif
