/*
 * zip and tar through libarchive, from files and pipes alike. It is only handed
 * data whose magic number was checked here: left to guess, it takes a CSV for an mtree listing.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_ARCHIVE_H
#define GCPLOT_PARSERS_INPUT_SOURCES_ARCHIVE_H

#include "parsers/input/stream.h"

/* The files of a zip or tar archive, in turn. */
struct members;

bool members_recognised(struct text head);
struct members *members_open(struct stream *in);

/* Opens the next regular file. Close it before the next call, until which *name is valid. */
bool members_next(struct members *members, const char **name, struct stream *contents);

/* Why the archive ended early. If that was inside a member, it is on that stream too. */
const struct stream_fault *members_fault(const struct members *members);
void members_close(struct members *members);

#endif
