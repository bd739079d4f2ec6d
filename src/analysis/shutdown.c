#include "analysis/shutdown.h"

static bool logs_shutdown(const struct run *run)
{
    return !run->without_exit && !run->cut_off && run->runtime->exit_collections > 0;
}

bool shutdowns_mingle(const struct run *run)
{
    return logs_shutdown(run) && run->pooled_count > 1 && run->records.count > 0;
}

size_t shutdown_first_row(const struct run *run)
{
    size_t row = run->records.count;
    if (!logs_shutdown(run) || shutdowns_mingle(run))
        return row;
    for (int left = run->runtime->exit_collections;
         left > 0 && row > 0 && run_row_is_major(run, row - 1); left--)
        row--;
    return row;
}
