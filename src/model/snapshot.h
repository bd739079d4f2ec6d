/* An object graph from a heap snapshot. */
#ifndef GCPLOT_MODEL_SNAPSHOT_H
#define GCPLOT_MODEL_SNAPSHOT_H

#include "base/intern.h"

struct snapshot {
    struct intern names;
};

/* Accepts NULL. */
void snapshot_destroy(struct snapshot *snapshot);

#endif
