/* The texts that describe gcplot itself. */
#ifndef GCPLOT_CLI_HELP_H
#define GCPLOT_CLI_HELP_H

#include "model/dataset.h"

void help_short(struct buf *out);
void help_full(struct buf *out);
void help_formats(struct buf *out);

/* Their names, into an empty buffer. */
void help_runtimes(struct buf *out, const char *separator);

/* The names that these runs offer, each once. */
void help_metrics(struct buf *out, const struct run_list *runs);

#endif
