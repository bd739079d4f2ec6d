/* How a run's values are spread. A chart that the run cannot fill has no series. */
#ifndef GCPLOT_PRESENT_RUN_DISTRIBUTIONS_H
#define GCPLOT_PRESENT_RUN_DISTRIBUTIONS_H

#include "analysis/timeline.h"
#include "present/page.h"

/* Shares are drawn on a linear axis, and all else on a log one. */
static inline bool distribution_prefers_log(enum quantity quantity)
{
    return quantity_info(quantity)->unit != UNIT_RATIO;
}

/*
 * Adds one violin plot from a summary of DEPTH_RANKS. Call chart_fit_distribution after the last.
 */
void add_distribution(struct chart *chart, const char *name, const char *detail, unsigned ink,
                      const struct summary *summary);

/* Whether the runtime rounded every value to 0, which leaves nothing to draw or to rank. */
bool distribution_was_rounded_away(struct analysis *analysis, enum quantity quantity);

/* A violin for each generation that is not in `hidden`. */
struct chart *distribution_chart(struct analysis *analysis, enum quantity quantity, bool log,
                                 uint64_t hidden);

/* Lists the quantities whose distributions are worth showing, pause first. Returns how many. */
enum { PANELS_MAX = 4 };
size_t distribution_panels(const struct run *run, enum quantity panels[PANELS_MAX]);

/*
 * Adds the curve of minimum mutator utilisation, for a run of which utilisation_is_known holds.
 * False if interrupted.
 */
bool present_utilisation(struct page *page, const struct run *run, struct span span,
                         const struct interrupt *interrupt);

/* The runtime's own histograms, as bars. */
void present_histograms(struct page *page, const struct run *run);

#endif
