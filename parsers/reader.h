/* Reads inputs into a dataset: unwraps them, finds out what they hold, and runs the parsers. */
#ifndef GCPLOT_PARSERS_READER_H
#define GCPLOT_PARSERS_READER_H

#include "model/dataset.h"
#include "parsers/format.h"
#include "parsers/input/sources/file.h"

struct input_state;

/* Set the options and the dataset, and leave the rest zeroed. */
struct reader {
    struct dataset *dataset;
    const struct format *only;   /* skips detection; or NULL */
    const struct strings *marks; /* lines that hold one of these become marks; or NULL */
    bool strict;                 /* damage is an error */
    bool keeps_arguments;        /* command lines become labels as they stand */
    struct read_monitor monitor;

    bool stopped; /* the monitor asked for it */
    struct input_state *current;
};

/*
 * Reads a file, or standard input for "-". With follow it waits for more, across truncation and
 * rotation, until the monitor stops it. On failure the dataset keeps whatever was sound.
 */
bool reader_read_path(struct reader *reader, const char *path, bool follow, struct error *err);

/* The same for bytes from elsewhere. Does not close the stream. */
bool reader_read_stream(struct reader *reader, struct stream *in, const char *source,
                        struct error *err);

/* For the monitor: brings the runs up to date with what has been read so far. */
void reader_settle(struct reader *reader);

#endif
