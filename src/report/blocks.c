#include "report/blocks.h"

const char *page_title(const struct page *page)
{
    for (size_t i = 0; i < page->count; i++) {
        if (page->blocks[i].kind == BLOCK_TITLE)
            return page->blocks[i].text;
    }
    return "gcplot";
}

static const struct chart *chart_at(const struct page *page, size_t index)
{
    return block_is(page, index, BLOCK_CHART) ? page->blocks[index].chart : NULL;
}

bool block_starts_pair(const struct page *page, size_t index)
{
    const struct chart *left = chart_at(page, index);
    const struct chart *right = chart_at(page, index + 1);
    return left && right && left->is_small && right->is_small && left->kind == right->kind;
}

bool block_ends_violins(const struct page *page, size_t index)
{
    const struct chart *chart = chart_at(page, index);
    const struct chart *next = chart_at(page, index + 1);
    return chart && chart->kind == CHART_DISTRIBUTION && !(next && next->kind == chart->kind);
}

bool column_is_shown(const struct table *table, size_t column)
{
    enum { COMFORTABLE_COLUMNS = 12 };
    if (!table->columns[column].has_values || table->columns[column].rank < RANK_LUXURY)
        return table->columns[column].has_values;
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        count += table->columns[i].has_values;
    return count <= COMFORTABLE_COLUMNS;
}
