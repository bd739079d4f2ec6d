/* Tells the lines of +RTS -S from what the program itself writes to stderr, even in mid-line. */
#ifndef GCPLOT_RUNTIMES_GHC_STDERR_LINES_H
#define GCPLOT_RUNTIMES_GHC_STDERR_LINES_H

#include <stdint.h>

#include "base/text.h"

enum ghc_line_kind {
    GHC_OWN,     /* the program's */
    GHC_HEADER,  /* a process has started */
    GHC_ROW,     /* a collection */
    GHC_ROW_END, /* the second part of a row, without the first */
    GHC_MORE,    /* any other line among the rows */
    GHC_SUMMARY, /* a line of what follows the rows */
    GHC_LAST,    /* the summary is complete */
    GHC_TRAILER, /* what follows the summary, and tells nothing */
    GHC_REFUSAL, /* it was linked with -rtsopts=none */
};

/* What the lines so far lead one to expect. Starts zeroed. */
struct ghc_stage {
    bool has_no_rows; /* set by the owner where -s was given, so that summaries come alone */
    size_t open_summaries;
    enum ghc_line_kind previous;
};

struct ghc_line {
    enum ghc_line_kind kind;
    size_t own_length;   /* the leading bytes that are the program's */
    size_t log_start;    /* further on, if first parts of other processes' rows lie between */
    uint64_t elapsed_ns; /* the process's age, in a row or a summary's total; or 0 */
};

/* line is without its end. */
struct ghc_line ghc_line_classify(struct ghc_stage *stage, struct text line);

/*
 * A row is written in two parts, and a kill or another process may come between them.
 * Returns the text less any first parts that it ends with.
 */
struct text ghc_without_half_rows(struct text text);

#endif
