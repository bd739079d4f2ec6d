#include "analysis/shutdown.h"

static bool is_major(const struct run *run, size_t row)
{
    return run->generation_count == 0 || run->records.generations[row] == run->generation_count - 1;
}

size_t shutdown_first_row(const struct run *run)
{
    size_t row = run->records.count;
    if (run->without_exit || run->cut_off || run->pooled_count > 1)
        return row;
    for (int left = runtime_info(run->runtime)->exit_collections;
         left > 0 && row > 0 && is_major(run, row - 1); left--)
        row--;
    return row;
}
