/* Tables of a snapshot's groups, or of their changes, for the report and the browser alike. */
#ifndef GCPLOT_PRESENT_HEAP_HEAP_TABLES_H
#define GCPLOT_PRESENT_HEAP_HEAP_TABLES_H

#include "analysis/heap/heap_diff.h"
#include "base/number.h"
#include "plot/table.h"

/* These format a size or a count. With is_change, it is shown with its sign. */
struct label show_heap_bytes(int64_t bytes, bool is_change);
struct label show_heap_count(int64_t count, bool is_change);

/* The grouping's name in a heading, such as "base type" or "kind". */
const char *grouping_title(enum grouping grouping);

/* A group's name, made printable and never empty. The caller frees it. */
char *group_title(struct text name);

/*
 * Says what a variable holds, as in "5,000 Shop.Session{UInt8}", or returns "" if there is nothing
 * to tell. This takes a pass over the heap. The caller frees the text.
 */
char *describe_contents(const struct heap_subject *subject, const struct group *variable);

/* What groups are ranked by: the bytes that they retain or, for variables, hold. */
int64_t group_weight(const struct group *group, enum grouping grouping);

/*
 * The colour of a group's bar. It shows whether the group is the program's own or, for a change,
 * whether it grew or shrank.
 */
unsigned group_ink(const struct group *group, int64_t weight, bool is_change);

/* The largest weight, of either sign: what a full bar stands for. */
int64_t groups_scale(const struct groups *groups);

/* Makes a table of the groups. For the first few variables, it also says what they hold. */
struct table *groups_table(const char *title, const struct heap_subject *subject,
                           const struct groups *groups, int64_t scale);

#endif
