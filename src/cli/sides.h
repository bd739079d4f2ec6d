/* Reads the sides of gcplot diff: files, sets of files, folders, or the parts of one recording. */
#ifndef GCPLOT_CLI_SIDES_H
#define GCPLOT_CLI_SIDES_H

#include "analysis/compare/pairing.h"
#include "cli/choose.h"
#include "cli/load.h"

/* The sides, with what struct side only borrows. Starts zeroed. */
struct sides {
    struct side *items;
    struct chosen *chosen; /* for each side; NULL where all come from `whole` */
    struct chosen whole;
    size_t count;
    struct strings names;
};

/* Whether the inputs make two sides or more. */
bool sides_check(const struct options *options, struct error *err);

/* What cannot be read or chosen is added to the loader's errors. */
void sides_read(struct sides *sides, struct loader *loader);

/* Of runs that have been read already: a side for each command and setting, in their order. */
void sides_of_recording(struct sides *sides, struct loader *loader);

void sides_free(struct sides *sides);

#endif
