#include "report/json_diff.h"

void json_put_comparisons(struct json_writer *writer, const struct diff *diff,
                          const struct heap_options *heap)
{
    (void)writer, (void)diff, (void)heap;
}
