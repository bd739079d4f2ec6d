/* One HTML page that needs nothing else: no script, font or image. */
#ifndef GCPLOT_REPORT_HTML_H
#define GCPLOT_REPORT_HTML_H

#include "present/page.h"

void html_write_page(struct buf *out, const struct page *page);

#endif
