#include "report/json_heap.h"

void json_put_heap(struct json_writer *writer, const struct run *run,
                   const struct heap_options *options)
{
    (void)writer, (void)run, (void)options;
}

void json_put_heap_diff(struct json_writer *writer, const struct run *base, const struct run *new,
                        const struct heap_options *options)
{
    (void)writer, (void)base, (void)new, (void)options;
}
