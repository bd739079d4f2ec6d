#include "runtimes/support.h"

const struct support v8_support = {
    .runtime = &v8_runtime,
};
