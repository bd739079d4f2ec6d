/* What the rows of +RTS -S share with the summary that ends them. */
#ifndef GCPLOT_PARSERS_GHC_ROWS_H
#define GCPLOT_PARSERS_GHC_ROWS_H

#include "parsers/ghc/totals.h"

#define GHC_SUMMARY_NAME "ghc-summary"

static inline bool ghc_has_summary(const struct run *run)
{
    return strings_contain(&run->formats, GHC_SUMMARY_NAME);
}

/* Only a major collection measures what is live: a minor one counts all older data as such. */
void ghc_sort_out_live(struct records *records, int oldest);

double ghc_allocated_in_rows(const struct records *records);

/*
 * Whether a summary that has allocated this many bytes (NaN if unknown) can be of these rows.
 * Rows without times are those of several processes, and no summary is theirs.
 */
bool ghc_trace_awaits_summary(const struct run *run, double allocated);

/* Whether the rows show more than a summary of the same process could. */
bool ghc_trace_contradicts(const struct run *run, const struct ghc_totals *totals);

/* Holds the rows against the summary's figures, once those are in the run. */
void ghc_trace_reconcile(struct run *run);

#endif
