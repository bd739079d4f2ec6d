/* Reads the inputs while someone waits: with a progress line, or behind the browser. */
#ifndef GCPLOT_CLI_LOAD_H
#define GCPLOT_CLI_LOAD_H

#include "cli/options.h"
#include "parsers/reader.h"

/* It must stay where it is once it is set up. */
struct loader {
    const struct options *options;
    struct dataset dataset;
    struct reader reader;
    struct strings errors; /* of the inputs that could not be read */

    int64_t next_progress_ns;
    bool shows_progress;
};

/* Sets reader.monitor to the progress line; a caller may put its own there. */
void loader_init(struct loader *loader, const struct options *options);

/* False if the input adds to errors. */
bool loader_read(struct loader *loader, const char *path, bool follow);

/* The options' inputs in turn, or standard input. With --follow, Ctrl-C ends the last. */
void loader_read_inputs(struct loader *loader);

/* "reading: 45%, 1,200 collections". */
struct label loader_progress(const struct loader *loader, const struct read_progress *progress);

/* Prints the warnings and the errors, and returns the exit status that they call for. */
int loader_complain(const struct loader *loader);
void loader_free(struct loader *loader);

#endif
