/* Gives each distinct string a number, counting from 0. A zeroed table is empty. */
#ifndef GCPLOT_BASE_INTERN_H
#define GCPLOT_BASE_INTERN_H

#include <stdint.h>

#include "base/buf.h"

struct intern {
    struct buf bytes; /* every string, each followed by a NUL */
    size_t *ends;     /* where each string's NUL is */
    size_t count;
    size_t capacity;
    uint64_t *slots; /* open addressing: hash << 32 | number + 1 */
    size_t slot_count;
};

/* The number of text, which is added if it is new. It may hold any bytes. */
uint32_t intern_add(struct intern *table, struct text text);
bool intern_find(const struct intern *table, struct text text, uint32_t *number);

/* NUL-terminated, and valid until the next intern_add. */
struct text intern_text(const struct intern *table, uint32_t number);

void intern_free(struct intern *table);

#endif
