/* How saved files spell parts of the model. Files outlive releases: add words, but change none. */
#ifndef GCPLOT_PARSERS_GCPLOT_SAVED_WORDS_H
#define GCPLOT_PARSERS_GCPLOT_SAVED_WORDS_H

#include "model/run.h"

/* Appends the run's flags, such as "cut_off without_exit"; sampled is not among them. */
void run_flags_write(struct buf *out, const struct run *run);

/* Sets the flags that are named, and passes over unknown words. */
void run_flags_read(struct run *run, struct text words);

const char *mark_kind_word(enum mark_kind kind);

/* An unknown kind is a note. */
enum mark_kind mark_kind_of_word(struct text word);

const char *origin_word(enum origin origin);
bool origin_of_word(struct text word, enum origin *origin);

/* Whether text needs an apostrophe before it, lest a spreadsheet run it or a reader strip one. */
bool looks_like_formula(struct text text);

#endif
