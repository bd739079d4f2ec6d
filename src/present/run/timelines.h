/* A run over time. These charts borrow the analysis, which must be of the whole run. */
#ifndef GCPLOT_PRESENT_RUN_TIMELINES_H
#define GCPLOT_PRESENT_RUN_TIMELINES_H

#include "analysis/timeline.h"
#include "plot/chart.h"

struct timeline_choice {
    struct span span;
    enum quantity quantity;
    bool log;
    uint64_t hidden; /* a bit for each generation */
};

/* The pauses of the whole run, or failing those whatever its records have. */
struct timeline_choice timeline_default_choice(const struct run *run);

/* A lane for each generation that has the quantity, and the run's marks. */
struct chart *generation_timeline(struct analysis *analysis, struct timeline_choice choice);

/* The levels that tell how the heap fared, most telling first. Returns how many. */
enum { MEMORY_QUANTITIES_MAX = 5 };
size_t memory_quantities(const struct run *run, enum quantity quantities[MEMORY_QUANTITIES_MAX]);

/* index is its place among them. */
void add_memory_lane(struct chart *chart, struct analysis *analysis, enum quantity quantity,
                     size_t index);
struct chart *memory_timeline(struct analysis *analysis, struct span span);

/* Of the samples of cumulative counters, if there are at least two. */
struct chart *interval_timeline(const struct run *run);

#endif
