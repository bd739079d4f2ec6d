#include "analysis/utilisation.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"

/* Sorted, disjoint and inside the span. */
struct stops {
    struct span *items;
    size_t count;
};

bool utilisation_is_known(const struct run *run)
{
    /* A concurrent collection's pauses lie somewhere within it; a pool is several programs. */
    return run_has_time_axis(run) && records_have(&run->records, Q_PAUSE) && !run->sampled &&
           !run->pooled_count && !records_have(&run->records, Q_DURATION) &&
           !records_have(&run->records, Q_REMARK);
}

static struct span stop_of(const struct run *run, size_t row)
{
    uint64_t pause_ns = 0;
    uint64_t sync_ns = 0;
    column_get(&run->records.columns[Q_PAUSE], row, &pause_ns);
    column_get(&run->records.columns[Q_SYNC], row, &sync_ns);
    double start = timeline_x(run, row);
    return (struct span){start - (double)sync_ns / 1e9, start + (double)pause_ns / 1e9};
}

static bool gather_stops(const struct run *run, struct span span, struct stops *stops,
                         const struct interrupt *interrupt)
{
    /* The collections on either side may reach into the span. */
    struct rows rows = timeline_rows_in(run, span);
    size_t first = rows.first - (rows.first > 0);
    size_t end = size_min(rows.first + rows.count + 1, run->records.count);
    stops->items = mem_resize(NULL, end - first, sizeof *stops->items);
    double covered = span.low;
    for (size_t row = first; row < end; row++) {
        if (interrupted_at(interrupt, row))
            return false;
        struct span stop = stop_of(run, row);
        stop = (struct span){fmax(stop.low, covered), fmin(stop.high, span.high)};
        if (stop.high > stop.low) {
            stops->items[stops->count++] = stop;
            covered = stop.high;
        }
    }
    return true;
}

/*
 * A window can always slide, without losing stopped time, until it starts with a stop. If it then
 * passes the end of the span, the window that ends there holds at least as much, so the maximum is
 * the same. Returns NaN if interrupted.
 */
static double most_stopped(struct stops stops, double window, const struct interrupt *interrupt)
{
    double most = 0;
    double whole = 0; /* of the stops from `first` up to `end` */
    for (size_t first = 0, end = 0; first < stops.count; first++) {
        if (interrupted_at(interrupt, first))
            return NAN;
        double limit = stops.items[first].low + window;
        for (; end < stops.count && stops.items[end].low < limit; end++)
            whole += stops.items[end].high - stops.items[end].low;
        double overhang = end ? stops.items[end - 1].high - limit : 0;
        double inside = overhang > 0 ? whole - overhang : whole;
        most = inside > most ? inside : most;
        whole -= stops.items[first].high - stops.items[first].low;
    }
    return most;
}

bool utilisation_curve(const struct run *run, struct span span, const double *windows_s,
                       size_t count, double *shares, const struct interrupt *interrupt)
{
    struct stops stops = {0};
    bool complete = gather_stops(run, span, &stops, interrupt);
    for (size_t i = 0; complete && i < count; i++) {
        double window = fmin(windows_s[i], span.high - span.low);
        double stopped = most_stopped(stops, window, interrupt);
        complete = !isnan(stopped);
        shares[i] = fmax(0, 1 - stopped / window);
    }
    free(stops.items);
    return complete;
}
