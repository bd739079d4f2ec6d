/* Tables of a snapshot's groups, or of their changes, for the report and the browser alike. */
#ifndef GCPLOT_PRESENT_HEAP_HEAP_TABLES_H
#define GCPLOT_PRESENT_HEAP_HEAP_TABLES_H

#include "analysis/heap/heap_diff.h"
#include "base/number.h"
#include "plot/table.h"

/* A change carries its sign. */
struct label show_heap_bytes(int64_t bytes, bool is_change);
struct label show_heap_count(int64_t count, bool is_change);

/* "base type", "kind". */
const char *grouping_title(enum grouping grouping);

/* Printable, and never empty. The caller frees it, as it does the next. */
char *group_title(struct text name);

/* "5,000 Shop.Session{UInt8}"; "" if there is nothing to tell. It takes a pass over the heap. */
char *describe_contents(const struct heap_subject *subject, const struct group *variable);

/* What groups are ranked by: the bytes that they retain or, for variables, hold. */
int64_t group_weight(const struct group *group, enum grouping grouping);

/* The colour of its bar: whose it is, or which way it went. */
unsigned group_ink(const struct group *group, int64_t weight, bool is_change);

/* The largest weight, of either sign: what a full bar stands for. */
int64_t groups_scale(const struct groups *groups);

/* The first few variables are followed by what they hold. */
struct table *groups_table(const char *title, const struct heap_subject *subject,
                           const struct groups *groups, int64_t scale);

#endif
