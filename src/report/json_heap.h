/* The members that a heap snapshot adds to a run, and to a comparison. */
#ifndef GCPLOT_REPORT_JSON_HEAP_H
#define GCPLOT_REPORT_JSON_HEAP_H

#include "present/heap/heap_page.h"
#include "report/json_writer.h"

/* The runs must have snapshots. */
void json_put_heap(struct json_writer *writer, const struct run *run,
                   const struct heap_options *options);
void json_put_heap_diff(struct json_writer *writer, const struct run *base, const struct run *new,
                        const struct heap_options *options);

#endif
