/* Statistics over single stops, where a collection can have several. */
#ifndef GCPLOT_ANALYSIS_STOP_SUMMARY_H
#define GCPLOT_ANALYSIS_STOP_SUMMARY_H

#include "analysis/summary.h"

/* Starts zeroed. The summaries count stops, so their max_row is not a row of the run. */
struct stop_summaries {
    struct summaries summaries;
    bool has_unknown; /* some collection has a pause, but its stops are not known */
};

/* As summaries_compute. */
bool stop_summaries_compute(struct stop_summaries *out, const struct records *records,
                            int generation_count, struct rows rows, enum depth depth,
                            const struct interrupt *interrupt);

#endif
