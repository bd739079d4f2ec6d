/* The candidates of a search, side by side. */
#ifndef GCPLOT_PRESENT_TUNING_CANDIDATES_H
#define GCPLOT_PRESENT_TUNING_CANDIDATES_H

#include "analysis/tuning/tuning.h"
#include "present/page.h"

/* "wall time", "peak memory", or else the metric's own name. */
struct label metric_in_words(const struct tuning *tuning, struct metric metric);

struct table *candidates_table(const struct tuning *tuning);

/* The goal against its price, for a tuning that has a winner. */
struct chart *candidates_chart(const struct tuning *tuning);

#endif
