/*
 * Decompresses gzip, xz, zstd, bzip2 and lz4, each with its own library. libarchive is not used for
 * this: it holds back a live pipe's data until its buffer is full, loses that buffer if the file is
 * cut off, and accepts a bad gzip checksum.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_DECOMPRESS_H
#define GCPLOT_PARSERS_INPUT_SOURCES_DECOMPRESS_H

#include "parsers/input/stream.h"

/* If the bytes buffered in `in` are compressed data, opens *contents to read them unpacked. */
bool decompress_open(struct stream *in, struct stream *contents);

#endif
