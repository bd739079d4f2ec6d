/* Bytes on their way to a file, so that an output of any length needs little memory. */
#ifndef GCPLOT_BASE_OUTLET_H
#define GCPLOT_BASE_OUTLET_H

#include "base/buf.h"

/* Append to `pending`, and call outlet_pass_on between records. A zeroed outlet only gathers. */
struct outlet {
    struct buf pending;
    void (*take)(void *context, struct text bytes);
    void *context;
};

static inline void outlet_pass_on(struct outlet *outlet)
{
    enum { WORTH_A_WRITE = 1024 * 1024 };
    if (outlet->take && outlet->pending.len >= WORTH_A_WRITE) {
        outlet->take(outlet->context, buf_text(&outlet->pending));
        buf_truncate(&outlet->pending, 0);
    }
}

#endif
