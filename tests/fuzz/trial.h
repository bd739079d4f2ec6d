/* Takes bytes through gcplot as the commands do, and aborts if a promise is broken on the way. */
#ifndef GCPLOT_TESTS_FUZZ_TRIAL_H
#define GCPLOT_TESTS_FUZZ_TRIAL_H

#include "parsers/reader.h"
#include "report/report.h"

#define REQUIRE(condition) ((condition) ? (void)0 : trial_abort(#condition, __FILE__, __LINE__))
_Noreturn void trial_abort(const char *condition, const char *file, int line);

/* A source that gives at most piece_bytes at a time, as a pipe might. */
struct pieces {
    struct text rest;
    size_t piece_bytes;
    struct reader *to_settle; /* before each piece, as --follow does; or NULL */
};

void pieces_open(struct stream *in, struct pieces *pieces);

/* Appends a file's bytes. */
void trial_load(struct buf *bytes, const char *path);

/* Reads into reader->dataset. With settling, runs are brought up to date between pieces. */
bool trial_read(struct reader *reader, struct text bytes, size_t piece_bytes, bool settling);

/* Every figure must be finite and not negative. */
void trial_check_figures(const struct run_list *runs);

/* Checks the figures, and fills an empty buffer with the JSON report. */
void trial_json(struct buf *out, const struct run_list *runs);

/* Writes the report, which must be valid UTF-8 that a terminal can be sent. */
void trial_write(const struct output_format *format, const struct report *report);

/* Takes one of count choices out of a number. */
static inline size_t pick(uint64_t *choices, size_t count)
{
    size_t choice = (size_t)(*choices % count);
    *choices /= count;
    return choice;
}

/* Reports, pools, clips, compares or reads back the runs, in a format and look that it picks. */
void trial_show(const struct run_list *runs, struct budgets *budgets, uint64_t choices);

#endif
