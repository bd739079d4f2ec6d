/* One budget, as given to --fail-if: "METRIC > VALUE". It is broken when that is true. */
#ifndef GCPLOT_ANALYSIS_RULE_H
#define GCPLOT_ANALYSIS_RULE_H

#include "base/error.h"
#include "model/metric.h"

struct rule {
    char *text; /* as typed, made printable; for the owner to free */
    struct metric metric;
    enum naming naming; /* of the metric's generation, if it has one */
    bool above;         /* > or >= */
    bool or_equal;
    bool relative; /* the limit is on the change from a base: 0.1 for "+10%" */
    double limit;
    bool is_bare_time;
};

/* A metric as a user names it, for any runtime. The error suggests the nearest name. */
bool metric_read(struct text name, struct metric *found, enum naming *naming, struct error *err);

/* option is the one that the text was given to, for messages. */
bool rule_parse(struct rule *rule, const char *option, const char *text, bool relative_allowed,
                struct error *err);

/* The rule's metric in a run with that naming. False if such a run lacks its generation. */
bool rule_metric_in(const struct rule *rule, enum naming naming, struct metric *metric);

/* measured is the value, or for a relative rule the change, which is infinite from a base of 0. */
bool rule_is_broken(const struct rule *rule, double measured);

#endif
