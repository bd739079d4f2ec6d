#include "present/heap.h"

void present_heap(struct page *page, const struct run *run, const struct heap_options *options)
{
    (void)page, (void)run, (void)options;
}

void present_heap_diff(struct page *page, const struct run *base, const struct run *new,
                       const struct heap_options *options)
{
    (void)page, (void)base, (void)new, (void)options;
}
