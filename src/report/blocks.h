/* What Markdown, HTML and SVG ask alike about a page's blocks. */
#ifndef GCPLOT_REPORT_BLOCKS_H
#define GCPLOT_REPORT_BLOCKS_H

#include "present/page.h"

/* The first title, for a document's own. */
const char *page_title(const struct page *page);

/* False past the end. */
static inline bool block_is(const struct page *page, size_t index, enum block_kind kind)
{
    return index < page->count && page->blocks[index].kind == kind;
}

/* Whether this block and the next are charts that stand side by side. */
bool block_starts_pair(const struct page *page, size_t index);

/* Whether this is the last of some distributions, which their legend follows. */
bool block_ends_violins(const struct page *page, size_t index);

/* For a table that can scroll: it loses only its empty columns and, if very wide, its luxuries. */
bool column_is_shown(const struct table *table, size_t column);

#endif
