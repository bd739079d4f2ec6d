/* GitHub's and GitLab's Markdown, for job summaries and comments. */
#ifndef GCPLOT_REPORT_MARKDOWN_H
#define GCPLOT_REPORT_MARKDOWN_H

#include "report/report.h"

void markdown_write_page(struct buf *out, const struct page *page, struct look look);

#endif
