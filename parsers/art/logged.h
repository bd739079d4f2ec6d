/* Collections and waits that ART and Dalvik log, one line each, at the moment they end. */
#ifndef GCPLOT_PARSERS_ART_LOGGED_H
#define GCPLOT_PARSERS_ART_LOGGED_H

#include "parsers/sink.h"

/* The collection lines of one run so far. Starts zeroed. */
struct logged {
    struct run *run;
    size_t name_len; /* of the prefix that last named the run */
    int64_t first_ns;
    int64_t latest_ns;
    bool clock_is_broken; /* a line had no time, or the clock jumped back */
};

/* Works out the collection's start and adds it. Returns its run, or NULL if it was refused. */
struct run *logged_add(struct logged *logged, struct collection *collection,
                       const struct line *line, struct sink *out);

/* Reports wall: from the first collection line to the last. */
void logged_settle(const struct logged *logged);

/* A mark for something that ended with this line. It does not make the process a run. */
void logged_mark(const struct line *line, enum mark_kind kind, uint64_t duration_ns,
                 struct text text, struct sink *out);

/* For a line that stops making sense at `rest`: it may be wrapped, cut off or damaged. */
enum feed_result logged_reject(const struct line *line, const char *expected, struct text rest,
                               struct sink *out);

#endif
