/* What to show of a heap snapshot, and of the difference between two. */
#ifndef GCPLOT_PRESENT_HEAP_HEAP_PAGE_H
#define GCPLOT_PRESENT_HEAP_HEAP_PAGE_H

#include "model/groups.h"
#include "present/page.h"

struct heap_options {
    const char *group_by; /* "kind", "base" or "type" */
    const char *match;    /* or NULL */
    size_t top;           /* 0 is all */
};

enum grouping heap_options_grouping(const struct heap_options *options);

/* Everything below the title, for a run with a snapshot. */
void present_heap(struct page *page, const struct run *run, const struct heap_options *options);
void present_heap_diff(struct page *page, const struct run *base, const struct run *new,
                       const struct heap_options *options);

#endif
