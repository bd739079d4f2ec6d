/* Figures that were worked out before: read from a stored report, or pooled from several runs. */
#ifndef GCPLOT_MODEL_SETTLED_H
#define GCPLOT_MODEL_SETTLED_H

#include "model/metric.h"

/*
 * The origin to store such a figure under. Every mean and share that was sound comes with them, so
 * totals are kept apart from counts and wall, and no further one is derived.
 */
static inline enum origin settled_origin(struct metric metric, bool wall_is_span)
{
    if (metric.quantity == Q_WALL && wall_is_span)
        return ORIGIN_RECORDS;
    return metric.statistic == STAT_TOTAL ? ORIGIN_SAMPLE : ORIGIN_SUMMARY;
}

#endif
