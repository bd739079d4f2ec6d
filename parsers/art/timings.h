/* The figures of one timings dump: read line by line, then reported as the run's summary. */
#ifndef GCPLOT_PARSERS_ART_TIMINGS_H
#define GCPLOT_PARSERS_ART_TIMINGS_H

#include "parsers/sink.h"

/* The two lines that close the figures in every version. Newer ones add a few after them. */
#define TIMINGS_PAUSED "Total mutator paused time:"
#define TIMINGS_WAITED "Total time waiting for GC to complete:"

enum collector_figure {
    COLLECTOR_PAUSE,
    COLLECTOR_PAUSE_MAX,
    COLLECTOR_DURATION,
    COLLECTOR_COLLECTED,
    COLLECTOR_FREED,
    COLLECTOR_FREED_MEAN,
    COLLECTOR_FREED_MAX,
    COLLECTOR_FREED_MIN,
    COLLECTOR_FIGURE_COUNT,
};

/* The collectors of one generation, together. */
struct generation_timings {
    double collections;
    size_t collector_count;
    double values[COLLECTOR_FIGURE_COUNT]; /* in base units; a mean is kept as its sum */
    size_t given[COLLECTOR_FIGURE_COUNT];  /* how many of the collectors gave each */
};

/* Starts zeroed. */
struct timings {
    struct generation_timings generations[GEN_FULL + 1];
    struct label collector; /* whose block is being read, or empty */
    double collector_collections;
    struct figures totals;
    bool complete; /* the closing lines were reached */
};

/* Returns whether the line gave a figure, or tried to. One that cannot be read is damage. */
bool timings_read(struct timings *timings, const struct line *line, struct sink *out);

/* A figure of the closing lines, or NaN. */
double timings_total(const struct timings *timings, struct metric metric);

/* The sums over the collectors' blocks. */
static inline double timings_listed_collections(const struct timings *timings)
{
    return timings->generations[GEN_YOUNG].collections + timings->generations[GEN_FULL].collections;
}

static inline double timings_listed_freed(const struct timings *timings)
{
    return timings->generations[GEN_YOUNG].values[COLLECTOR_FREED] +
           timings->generations[GEN_FULL].values[COLLECTOR_FREED];
}

/* Replaces what an earlier dump reported. */
void timings_report(const struct timings *timings, bool follows_another, struct run *run);

/* Leaves it zeroed. */
void timings_free(struct timings *timings);

#endif
