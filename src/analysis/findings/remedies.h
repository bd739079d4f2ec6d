/* What to try for each finding. This is the one part of the analysis that tells runtimes apart. */
#ifndef GCPLOT_ANALYSIS_REMEDIES_H
#define GCPLOT_ANALYSIS_REMEDIES_H

#include "analysis/findings/diagnosis.h"

/* NULL, whatever the traits, if the finding means nothing for that runtime. */
const char *remedy_for(enum finding_kind kind, enum runtime runtime, unsigned traits);

/* Appends the remedy for a finding that was made, with the run's own figures in it. */
void remedy_write(struct buf *out, enum finding_kind kind, const struct diagnosis *diagnosis);

#endif
