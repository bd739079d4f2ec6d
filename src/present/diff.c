#include "present/diff.h"

void present_diff(struct page *page, const struct diff *diff, const struct heap_options *heap)
{
    (void)page, (void)diff, (void)heap;
}
