#include "model/snapshot.h"

#include <stdlib.h>

void snapshot_destroy(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    intern_free(&snapshot->names);
    free(snapshot);
}
