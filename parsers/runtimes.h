/* The list of runtimes, and of the formats that they bring. */
#ifndef GCPLOT_PARSERS_RUNTIMES_H
#define GCPLOT_PARSERS_RUNTIMES_H

#include "model/runtime.h"

#define RUNTIME(name) extern const struct runtime name##_runtime;
#include "parsers/runtimes.def"
#undef RUNTIME

/* Stands for whatever wrote a user's own format. */
extern const struct runtime custom_runtime;

/* NULL-terminated. The last is custom_runtime. */
const struct runtime *const *runtimes_all(void);

/* By name or alias, in any letter case; or NULL. */
const struct runtime *runtime_find(struct text name);

/* The formats in the order of detection, from 0. NULL past the last. */
const struct format *format_at(size_t index);
const struct format *format_find(const char *name);

#endif
