/*
 * A message written where a failure is understood and passed up untouched. The caller owns it.
 * Throughout gcplot a function that can fail returns true for success.
 */
#ifndef GCPLOT_BASE_ERROR_H
#define GCPLOT_BASE_ERROR_H

#include "base/buf.h"

struct error {
    char message[1024]; /* empty until something fails */
};

/* The first message wins. Returns false, so that `return fail(...)` reads as it should. */
PRINTF_LIKE(2) bool fail(struct error *err, const char *format, ...);

static inline bool failed(const struct error *err)
{
    return err->message[0] != '\0';
}

/* Input quoted for a message: short, and safe for a terminal. Use as excerpt(field).text. */
struct excerpt {
    char text[200];
};

struct excerpt excerpt(struct text text);

#endif
