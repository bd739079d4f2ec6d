#include "analysis/join/rows.h"

#include <stdlib.h>

#include "base/mem.h"

static bool have_same_values(const struct records *a, size_t a_row, const struct records *b,
                             size_t b_row)
{
    for (size_t i = 0; i < STORED_QUANTITIES; i++) {
        uint64_t left = 0;
        uint64_t right = 0;
        /* A file may end between a collection's lines. */
        if (column_get(&a->columns[i], a_row, &left) && column_get(&b->columns[i], b_row, &right) &&
            left != right)
            return false;
    }
    return a->generations[a_row] == b->generations[b_row];
}

/* A stretch's first start may have been worked out differently, for want of the row before it. */
static bool repeat_from(const struct records *earlier, size_t from, const struct records *later,
                        struct rows rows)
{
    size_t count = size_min(earlier->count - from, rows.count);
    for (size_t i = 0; i < count; i++) {
        bool may_differ = i == 0 && count > 1;
        if ((!may_differ && earlier->starts_ns[from + i] != later->starts_ns[rows.first + i]) ||
            !have_same_values(earlier, from + i, later, rows.first + i))
            return false;
    }
    return true;
}

size_t count_repeated_rows(const struct records *earlier, const struct records *later,
                           struct rows rows)
{
    enum { TRIES_MAX = 256 }; /* a coarse clock gives many rows one start */
    size_t from = records_started_by(earlier, later->starts_ns[rows.first] - 1);
    for (size_t end = size_min(from + TRIES_MAX, earlier->count); from < end; from++) {
        if (repeat_from(earlier, from, later, rows))
            return size_min(earlier->count - from, rows.count);
    }
    return 0;
}

int64_t longest_silence_ns(const struct records *records, struct rows rows)
{
    int64_t longest_ns = 0;
    for (size_t row = rows.first + 1; row < rows.first + rows.count; row++) {
        int64_t silence_ns = records->starts_ns[row] - records->starts_ns[row - 1];
        longest_ns = silence_ns > longest_ns ? silence_ns : longest_ns;
    }
    return longest_ns;
}

void append_rows(struct records *to, const struct records *from, struct rows rows)
{
    for (size_t row = rows.first; row < rows.first + rows.count; row++) {
        struct collection collection = records_get(from, row);
        records_add(to, &collection);
    }
}

struct stretch {
    int64_t start_ns;
    struct rows rows;
};

static int earliest_first(const void *left, const void *right)
{
    const struct stretch *a = left;
    const struct stretch *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return a->rows.first < b->rows.first ? -1 : 1;
}

enum { STRETCHES_MAX = 1000 };

/* Cuts the rows wherever the clock jumps back. Returns 0 if that is too often. */
static size_t find_stretches(const struct records *records, struct stretch *stretches)
{
    size_t count = 0;
    for (size_t row = 0; row < records->count; row++) {
        if (row == 0 || records->starts_ns[row] < records->starts_ns[row - 1] - NS_PER_S) {
            if (count == STRETCHES_MAX)
                return 0;
            stretches[count++] = (struct stretch){records->starts_ns[row], {row, 0}};
        }
        stretches[count - 1].rows.count++;
    }
    qsort(stretches, count, sizeof *stretches, earliest_first);
    return count;
}

/* A clock that was set back gives stretches that overlap without repeating, or lie far apart. */
static bool fit_stretches(const struct records *records, struct records *fitted)
{
    struct stretch stretches[STRETCHES_MAX];
    size_t count = find_stretches(records, stretches);
    int64_t usual_ns = longest_silence_ns(records, records_all(records));
    for (size_t i = 0; i < count; i++) {
        struct rows rows = stretches[i].rows;
        size_t repeated = i ? count_repeated_rows(fitted, records, rows) : 0;
        int64_t silence_ns = i ? stretches[i].start_ns - fitted->latest_ns : 0;
        if (repeated == 0 && (silence_ns < 0 || silence_ns > 2 * usual_ns))
            return false;
        append_rows(fitted, records, (struct rows){rows.first + repeated, rows.count - repeated});
    }
    return count > 1;
}

static bool runs_backwards(const struct records *records)
{
    for (size_t row = 1; row < records->count; row++) {
        if (records->starts_ns[row] > records->starts_ns[row - 1])
            return false;
    }
    return records->count > 2;
}

struct run *run_in_order(const struct run *run)
{
    const struct records *records = &run->records;
    if (records->step_back_ns == 0 || records->timed_count < records->count ||
        !clock_tells_time(&run->clock))
        return NULL;
    struct records ordered = {0};
    bool is_reversed = runs_backwards(records);
    for (size_t row = records->count; is_reversed && row-- > 0;)
        append_rows(&ordered, records, (struct rows){row, 1});
    if (!is_reversed && (run_has_time_axis(run) || !fit_stretches(records, &ordered))) {
        records_free(&ordered);
        return NULL;
    }
    struct run *copy = run_copy(run);
    records_free(&copy->records);
    copy->records = ordered;
    run_sort_by_time(copy);
    return copy;
}
