/*
 * gzip, xz, zstd and bzip2, each through its own library. libarchive would hold a live pipe until
 * its buffer is full, lose that buffer at a cut, and accept a bad gzip checksum.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_DECOMPRESS_H
#define GCPLOT_PARSERS_INPUT_SOURCES_DECOMPRESS_H

#include "parsers/input/stream.h"

/* If what `in` has buffered starts as compressed data does, opens the stream of its contents. */
bool decompress_open(struct stream *in, struct stream *contents);

#endif
