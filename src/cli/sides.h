/* Reads the sides of gcplot diff: files, sets of files, or folders. */
#ifndef GCPLOT_CLI_SIDES_H
#define GCPLOT_CLI_SIDES_H

#include "analysis/compare/pairing.h"
#include "cli/choose.h"
#include "cli/load.h"

/* The sides, with what struct side only borrows. Starts zeroed. */
struct sides {
    struct side *items;
    struct chosen *chosen;
    size_t count;
    struct strings names;
};

/* Whether the inputs make two sides or more. */
bool sides_check(const struct options *options, struct error *err);

/* What cannot be read or chosen is added to the loader's errors. */
void sides_read(struct sides *sides, struct loader *loader);
void sides_free(struct sides *sides);

#endif
