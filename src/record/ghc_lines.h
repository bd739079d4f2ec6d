/* Tells the lines of +RTS -S from what the program itself writes to stderr, even in mid-line. */
#ifndef GCPLOT_RECORD_GHC_LINES_H
#define GCPLOT_RECORD_GHC_LINES_H

#include <stdint.h>

#include "base/text.h"

enum ghc_line_kind {
    GHC_OWN,     /* the program's */
    GHC_HEADER,  /* a process has started */
    GHC_ROW,     /* a collection */
    GHC_MORE,    /* any other line of the trace or of its summary */
    GHC_LAST,    /* the summary is complete */
    GHC_TRAILER, /* what follows the summary, and tells nothing */
    GHC_REFUSAL, /* it was linked with -rtsopts=none */
};

/* What the lines so far lead one to expect. Starts zeroed. */
enum ghc_stage { GHC_AMONG_ROWS, GHC_IN_SUMMARY, GHC_AFTER_SUMMARY, GHC_AFTER_REFUSAL };

struct ghc_line {
    enum ghc_line_kind kind;
    size_t own_length;   /* the leading bytes that are the program's */
    uint64_t elapsed_ns; /* of a row: the process's age at the end of the collection */
};

/* line is without its end. */
struct ghc_line ghc_line_classify(enum ghc_stage *stage, struct text line);

/* A row is written in two parts: whether this ends with the first. */
bool ghc_line_is_half_row(struct text start);

#endif
