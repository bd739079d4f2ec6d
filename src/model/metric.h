/* The names of figures, "[generation.]quantity.statistic", and lists of their values. */
#ifndef GCPLOT_MODEL_METRIC_H
#define GCPLOT_MODEL_METRIC_H

#include "model/quantity.h"

/* Generations are numbered from 0, the youngest. */
enum {
    GEN_ALL = -1,
    GEN_YOUNG = 0,
    GEN_FULL = 1,
    GENERATIONS_MAX = 64,
    GEN_UNKNOWN = GENERATIONS_MAX, /* of a collection: it counts under GEN_ALL alone */
};

/* What a generation's collections cover. */
enum generation_kind {
    KIND_MINOR,      /* only the newest objects */
    KIND_PARTIAL,    /* some older ones too */
    KIND_MAJOR,      /* the whole heap */
    KIND_CONCURRENT, /* the whole heap, mostly while the program runs */
    KIND_COUNT,
};

/*
 * Generations are either numbered, or named after their kinds: young, mixed, full and concurrent.
 * A naming has a bit for each kind that a runtime has, and its generations come in that order.
 */
enum naming {
    NAMING_NUMBERED = 0,
    NAMING_YOUNG_FULL = 1 << KIND_MINOR | 1 << KIND_MAJOR,
    NAMING_EVERY_KIND = (1 << KIND_COUNT) - 1,
};

/* Of numbered generations the last is major, and the first minor. */
enum generation_kind generation_kind(int generation, enum naming naming, int generation_count);

/* The generation that a naming has for the kind, if it has one. */
static inline int generation_of_kind(enum generation_kind kind, enum naming naming)
{
    return __builtin_popcount(naming & ((1U << kind) - 1));
}

enum statistic {
    STAT_NONE,
    STAT_TOTAL,
    STAT_MEAN,
    STAT_MIN,
    STAT_MAX,
    STAT_P50,
    STAT_P90,
    STAT_P99,
    STAT_P999,
    STATISTIC_COUNT,
};

struct metric {
    int generation;
    enum quantity quantity;
    enum statistic statistic;
};

static inline struct metric metric_of(int generation, enum quantity quantity,
                                      enum statistic statistic)
{
    return (struct metric){generation, quantity, statistic};
}

/* A single figure of the whole run, such as wall. */
static inline struct metric metric_plain(enum quantity quantity)
{
    return metric_of(GEN_ALL, quantity, STAT_NONE);
}

static inline struct metric metric_total(enum quantity quantity)
{
    return metric_of(GEN_ALL, quantity, STAT_TOTAL);
}

static inline struct metric metric_max(enum quantity quantity)
{
    return metric_of(GEN_ALL, quantity, STAT_MAX);
}

static inline struct metric metric_collections(int generation)
{
    return metric_of(generation, Q_COLLECTIONS, STAT_NONE);
}

static inline bool metric_same(struct metric a, struct metric b)
{
    return a.generation == b.generation && a.quantity == b.quantity && a.statistic == b.statistic;
}

/* False for a combination that means nothing, such as live.total or gen0.wall. */
bool metric_is_valid(struct metric metric);

/* Whether values of separate stretches, generations or runs add up. */
bool metric_adds_up(struct metric metric);

/* Whether missing data can only make it too low: it is a count, a total, a share or a maximum. */
bool metric_has_floor(struct metric metric);

enum unit metric_unit(struct metric metric);

/*
 * Steps through every valid metric of a run with that many generations, in a fixed order.
 * Start with METRIC_BEFORE_FIRST.
 */
#define METRIC_BEFORE_FIRST ((struct metric){GEN_ALL - 1, Q_PAUSE, STAT_NONE})
bool metric_next(struct metric *metric, int generation_count);

struct label generation_name(int generation, enum naming naming);
const char *statistic_name(enum statistic statistic);
struct label metric_name(struct metric metric, enum naming naming);

/*
 * "gen2", or a name that *naming has; if that is NAMING_NUMBERED, "young" or "full". Sets *naming
 * to the one that the name was found in.
 */
bool generation_parse(struct text name, int *generation, enum naming *naming);

/* Sets *naming only if the name has a generation. */
bool metric_parse(struct text name, struct metric *metric, enum naming *naming);

/*
 * What stretch of a run a figure covers. Of two for one metric the later origin wins, and a mean
 * or a share is only derived from figures of one origin.
 */
enum origin {
    ORIGIN_RECORDS, /* the same stretch as the collections that were read */
    ORIGIN_SAMPLE,  /* from the start of the process to the last sample of its counters */
    ORIGIN_SUMMARY, /* from the start of the process to its summary or dump */
};

struct figure {
    struct metric metric;
    double value; /* finite, in base units */
    bool partial; /* rests on a sample, or is only a lower bound */
    enum origin origin;
};

/* A zeroed list is empty. Lists are short, so look-ups are linear. */
struct figures {
    struct figure *items;
    size_t count;
    size_t capacity;
};

/* Replaces the figure of the same metric and origin, if there is one. */
void figures_put(struct figures *list, struct figure figure);

/* Adds without looking for one to replace. */
void figures_append(struct figures *list, struct figure figure);

/* The figure with the latest origin, or NULL. */
const struct figure *figures_find(const struct figures *list, struct metric metric);

void figures_drop_origin(struct figures *list, enum origin origin);
void figures_free(struct figures *list);

#endif
