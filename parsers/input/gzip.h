/*
 * gzip through zlib. libarchive would hold a live pipe until its end, accept a bad checksum, and
 * recover nothing from a file that is cut off.
 */
#ifndef GCPLOT_PARSERS_INPUT_GZIP_H
#define GCPLOT_PARSERS_INPUT_GZIP_H

#include "parsers/input/stream.h"

/* If what `in` has buffered starts as gzip does, opens the stream of its contents. */
bool gzip_open(struct stream *in, struct stream *contents);

#endif
