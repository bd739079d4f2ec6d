/*
 * libarchive's functions, loaded when the first archive is met. Linked, it brings libxml2, ICU and
 * the C++ library along, and loading those takes half the time of a report on a small file.
 */
#ifndef GCPLOT_PARSERS_INPUT_SOURCES_LIBARCHIVE_H
#define GCPLOT_PARSERS_INPUT_SOURCES_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/error.h"

#define LIBARCHIVE_FUNCTIONS(EACH)                                                                 \
    EACH(archive_entry_filetype)                                                                   \
    EACH(archive_entry_pathname)                                                                   \
    EACH(archive_errno)                                                                            \
    EACH(archive_error_string)                                                                     \
    EACH(archive_read_data)                                                                        \
    EACH(archive_read_free)                                                                        \
    EACH(archive_read_new)                                                                         \
    EACH(archive_read_next_header)                                                                 \
    EACH(archive_read_open)                                                                        \
    EACH(archive_read_support_format_tar)                                                          \
    EACH(archive_read_support_format_zip_streamable)

struct libarchive {
#define DECLARE(name) __typeof__(name) *(name);
    LIBARCHIVE_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* The library stays loaded, so later calls are quick. */
bool libarchive_load(struct libarchive *library, struct error *err);

#endif
