/* Writes the fields that a recording and an exported CSV file have in common. */
#ifndef GCPLOT_PARSERS_GCPLOT_CSV_FIELDS_H
#define GCPLOT_PARSERS_GCPLOT_CSV_FIELDS_H

#include "model/run.h"

/* One quoted field. */
void csv_add_text(struct buf *out, const char *text);

/* The names, and the fields, from generation to the last quantity. */
void csv_add_collection_names(struct buf *out);
void csv_add_collection(struct buf *out, const struct collection *collection, enum naming naming,
                        int64_t origin_ns);

/* The column of a collection's stops. It comes last, so that the others keep their places. */
#define CSV_STOPS_COLUMN "stop_list"

/* "0.009 0.007", or "0.009@0 0.007@0.25" with each one's start: seconds into the collection. */
void csv_add_stops(struct buf *out, struct stop_list stops);

/* As much of "2025-03-14T09:26:55.455000000+01:00" as the clock knows, which may be nothing. */
void csv_add_time(struct buf *out, const struct clock *clock, int64_t time_ns);

#endif
