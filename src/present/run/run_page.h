/* The page of a report. */
#ifndef GCPLOT_PRESENT_RUN_RUN_PAGE_H
#define GCPLOT_PRESENT_RUN_RUN_PAGE_H

#include "model/dataset.h"
#include "present/heap/heap_page.h"

/* One run in full. Of many, a row each, then in full the one that matters most. */
void present_runs(struct page *page, const struct run_list *runs, const struct heap_options *heap);

/* The headline and findings of that run again, where its charts have scrolled them away. */
void present_verdict(struct page *page, const struct run_list *runs);

/* The headline, findings and summary table. findings may be NULL. */
void present_summary(struct page *page, struct analysis *analysis, const struct findings *findings);

/* The pictures of a run without records, and how to get records. */
void present_totals(struct page *page, struct analysis *analysis);

/* Ends the page with what the marks of partial figures mean, if it shows any. */
void present_legend(struct page *page);

#endif
