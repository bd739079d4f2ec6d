#include "analysis/timeline.h"

#include <math.h>

#include "base/mem.h"
#include "base/parallel.h"

enum { BLOCKS_PER_SHARE = 512 };

static double seconds_between(int64_t from_ns, int64_t to_ns)
{
    return (double)(to_ns - from_ns) / 1e9;
}

static double seconds_into(const struct run *run, int64_t time_ns)
{
    return seconds_between(run_origin_ns(run), time_ns);
}

double timeline_x(const struct run *run, size_t row)
{
    return run_has_time_axis(run) ? seconds_into(run, run->records.starts_ns[row])
                                  : (double)run_collection_number(run, row);
}

double timeline_mark_x(const struct run *run, const struct mark *mark)
{
    if (!run_has_time_axis(run))
        return (double)run_collection_number(run, mark->row) - 0.5;
    if (mark->time_ns != TIME_NONE)
        return seconds_into(run, mark->time_ns);
    return timeline_x(run, size_min(mark->row, run->records.count - 1));
}

struct span timeline_span(const struct run *run)
{
    const struct records *records = &run->records;
    if (!run_has_time_axis(run))
        return (struct span){(double)run->rows_skipped + 0.5,
                             (double)(run->rows_skipped + size_max(records->count, 1)) + 0.5};
    struct span span = {0, seconds_into(run, records_end_ns(records, records->count - 1))};
    const struct figure *wall = figures_find(&run->totals, metric_plain(Q_WALL));
    if (run->is_stretch)
        span.low = timeline_x(run, 0);
    else if (wall && wall->origin != ORIGIN_RECORDS && run->begin_ns != TIME_NONE &&
             !run->pooled_count)
        span.high = fmax(span.high, wall->value);
    for (size_t i = 0; i < run->mark_count; i++) {
        /* A mark just after the last collection extends the axis; one that is days off does not. */
        double x = timeline_mark_x(run, &run->marks[i]);
        if (x > span.high && x < span.high * 1.2 + 1)
            span.high = x;
    }
    span.high = fmax(fmax(span.high, seconds_into(run, records->latest_ns)), span.low + 1e-6);
    return span;
}

size_t timeline_rows_before(const struct run *run, double x)
{
    const struct records *records = &run->records;
    if (!run_has_time_axis(run)) {
        double before = ceil(x) - (double)run_collection_number(run, 0);
        return (size_t)fmin(fmax(before, 0), (double)records->count);
    }
    int64_t origin_ns = run_origin_ns(run);
    size_t low = 0;
    /* Rows that are slightly out of order must not fall off the start of the axis. */
    for (size_t high = x <= 0 ? 0 : records->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (seconds_between(origin_ns, records->starts_ns[middle]) < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct rows timeline_rows_in(const struct run *run, struct span span)
{
    size_t first = timeline_rows_before(run, span.low);
    size_t end = timeline_rows_before(run, nextafter(span.high, INFINITY));
    return (struct rows){first, end > first ? end - first : 0};
}

/* The generations, and one more for GEN_UNKNOWN. */
static size_t lane_count(const struct run *run)
{
    return (size_t)run->generation_count + 1;
}

static struct rows block_rows(const struct run *run, size_t block)
{
    size_t first = block * RECORDS_BLOCK;
    return (struct rows){first, size_min(RECORDS_BLOCK, run->records.count - first)};
}

static size_t block_count(const struct run *run)
{
    return (run->records.count + RECORDS_BLOCK - 1) / RECORDS_BLOCK;
}

/* Raises maxima[lane] to each value of the rows. -1 stands for none. */
static void raise_maxima(const struct run *run, enum quantity quantity, struct rows rows,
                         double *maxima)
{
    double values[RECORDS_BLOCK];
    const uint8_t *generations = run->records.generations + rows.first;
    size_t last_lane = lane_count(run) - 1;
    records_read(&run->records, quantity, rows, values);
    for (size_t i = 0; i < rows.count; i++) {
        double *max = &maxima[size_min(generations[i], last_lane)];
        if (values[i] > *max)
            *max = values[i];
    }
}

static void find_peaks(const struct run *run, enum quantity quantity, size_t block, double *peaks)
{
    double *maxima = &peaks[block * lane_count(run)];
    for (size_t lane = 0; lane < lane_count(run); lane++)
        maxima[lane] = -1;
    raise_maxima(run, quantity, block_rows(run, block), maxima);
}

struct peak_search {
    const struct run *run;
    enum quantity quantity;
    double *peaks;
};

static void search_share(void *context, size_t share)
{
    const struct peak_search *search = context;
    size_t end = size_min((share + 1) * BLOCKS_PER_SHARE, block_count(search->run));
    for (size_t block = share * BLOCKS_PER_SHARE; block < end; block++)
        find_peaks(search->run, search->quantity, block, search->peaks);
}

/* NULL if interrupted; the next call goes on from there. */
static const double *peaks_of(struct analysis *analysis, enum quantity quantity)
{
    const struct run *run = analysis->run;
    struct peaks *peaks = &analysis->peaks[quantity];
    size_t blocks = block_count(run);
    if (!peaks->values)
        peaks->values = mem_resize(NULL, blocks * lane_count(run), sizeof(double));
    if (!analysis->interrupt && peaks->blocks_done == 0) {
        parallel_for((blocks + BLOCKS_PER_SHARE - 1) / BLOCKS_PER_SHARE, search_share,
                     &(struct peak_search){run, quantity, peaks->values});
        peaks->blocks_done = blocks;
    }
    while (peaks->blocks_done < blocks && !analysis->interrupted) {
        find_peaks(run, quantity, peaks->blocks_done++, peaks->values);
        analysis->interrupted =
            interrupted_at(analysis->interrupt, peaks->blocks_done * RECORDS_BLOCK);
    }
    return peaks->blocks_done == blocks ? peaks->values : NULL;
}

/* Of the generation, in `count` sets of maxima that lie end to end. */
static double largest_of(const struct run *run, int generation, const double *maxima, size_t count)
{
    size_t lanes = lane_count(run);
    size_t first = generation == GEN_ALL ? 0 : size_min((size_t)generation, lanes - 1);
    size_t step = generation == GEN_ALL ? 1 : lanes;
    double max = -1;
    for (size_t i = first; i < count * lanes; i += step)
        max = maxima[i] > max ? maxima[i] : max;
    return max;
}

/* The rows lie in one block. */
static double largest_in_part(const struct run *run, enum quantity quantity, int generation,
                              struct rows rows)
{
    double maxima[GENERATIONS_MAX + 1];
    for (size_t lane = 0; lane < lane_count(run); lane++)
        maxima[lane] = -1;
    raise_maxima(run, quantity, rows, maxima);
    return largest_of(run, generation, maxima, 1);
}

double timeline_max(struct analysis *analysis, enum quantity quantity, int generation,
                    struct rows rows)
{
    const struct run *run = analysis->run;
    size_t lanes = lane_count(run);
    size_t head = size_min(rows.count, -rows.first % RECORDS_BLOCK);
    size_t whole_blocks = (rows.count - head) / RECORDS_BLOCK;
    size_t tail = (rows.count - head) % RECORDS_BLOCK;
    const double *peaks = whole_blocks ? peaks_of(analysis, quantity) : NULL;
    if (whole_blocks && !peaks)
        return NAN;
    size_t first_block = (rows.first + head) / RECORDS_BLOCK;
    double max =
        peaks ? largest_of(run, generation, peaks + first_block * lanes, whole_blocks) : -1;
    const struct rows ends[] = {{rows.first, head}, {rows.first + rows.count - tail, tail}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        size_t block = ends[i].first / RECORDS_BLOCK;
        if (ends[i].count &&
            (!peaks || largest_of(run, generation, peaks + block * lanes, 1) > max))
            max = fmax(max, largest_in_part(run, quantity, generation, ends[i]));
    }
    return max < 0 ? NAN : quantity_from_raw(quantity, max);
}

size_t timeline_next_largest(struct analysis *analysis, enum quantity quantity, uint64_t hidden,
                             size_t after)
{
    return timeline_next_largest_in(analysis, quantity, hidden,
                                    records_all(&analysis->run->records), after);
}

size_t timeline_next_largest_in(struct analysis *analysis, enum quantity quantity, uint64_t hidden,
                                struct rows among, size_t after)
{
    const struct run *run = analysis->run;
    const double *peaks = peaks_of(analysis, quantity);
    double values[RECORDS_BLOCK];
    double limit = INFINITY;
    if (after != NO_ROW)
        records_read(&run->records, quantity, (struct rows){after, 1}, &limit);
    size_t best_row = NO_ROW;
    double best = -1;
    size_t end = among.first + among.count;
    for (size_t block = among.first / RECORDS_BLOCK; peaks && block * RECORDS_BLOCK < end;
         block++) {
        bool promising = false;
        for (size_t lane = 0; lane < lane_count(run); lane++) {
            promising |= !generation_is_hidden(hidden, (int)lane) &&
                         peaks[block * lane_count(run) + lane] > best;
        }
        if (!promising)
            continue;
        struct rows rows = {size_max(among.first, block * RECORDS_BLOCK), 0};
        rows.count = size_min(end, (block + 1) * RECORDS_BLOCK) - rows.first;
        records_read(&run->records, quantity, rows, values);
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++) {
            if (values[i] > best && (values[i] < limit || (values[i] == limit && row > after)) &&
                !generation_is_hidden(hidden, run->records.generations[row])) {
                best = values[i];
                best_row = row;
            }
        }
    }
    return best_row;
}
