/* What the fuzzer tries. The last four bytes of an input choose the options; the rest is data. */
#ifndef GCPLOT_TESTS_FUZZ_TARGETS_H
#define GCPLOT_TESTS_FUZZ_TARGETS_H

#include <stdint.h>

#include "base/text.h"

struct target {
    const char *name;
    void (*try_data)(struct text data, uint64_t choices);
};

/* NULL if there is none. */
const struct target *target_named(struct text name);
void target_try(const struct target *target, struct text input);

#endif
