/* Which runs of one side of a comparison answer to which of another. */
#ifndef GCPLOT_ANALYSIS_PAIRING_H
#define GCPLOT_ANALYSIS_PAIRING_H

#include "base/error.h"
#include "model/dataset.h"

/* One setting or version. The first side is the base. All of it is borrowed. */
struct side {
    const char *name;   /* for people */
    const char *folder; /* the path that its runs' sources start with, if it is one folder */
    struct run_list runs;
};

/* One thing that was measured on the base and on some other side: a file name, an app, a label. */
struct subject {
    char *label;            /* NULL if there was nothing to tell apart */
    struct run_list *sides; /* its runs on each side, where it may have none */
};

struct subjects {
    struct subject *items;
    size_t count;
    size_t side_count;
};

/*
 * Folders are paired by file name, apps by name and named runs by label, each within its runtime.
 * Warns of what has no partner, and fails if some side has nothing in common with the base.
 * The subjects are to be freed either way.
 */
bool pair_sides(struct subjects *subjects, const struct side *sides, size_t side_count,
                struct strings *warnings, struct error *err);
void subjects_free(struct subjects *subjects);

#endif
