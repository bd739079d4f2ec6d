/* The "----- pid N" sections of ANR traces and bug reports, which say whose lines follow. */
#ifndef GCPLOT_PARSERS_ART_SECTION_H
#define GCPLOT_PARSERS_ART_SECTION_H

#include "parsers/sink.h"

#define SECTION_TRIGGERS "----- pid ", "----- end ", "Cmd line: "

/* Zeroed, it is outside any section. A paste may have the command without the rest. */
struct section {
    bool has_pid;
    int64_t pid;
    int64_t time_ns; /* when the process was dumped, or 0 */
    struct buf command;
};

/* Whether the line starts, names or ends a section, and so ends whatever block was open. */
bool section_is_boundary(const struct line *line);

/* Takes in such a line. */
void section_follow(struct section *section, const struct line *line);

/* The sink of the process that a line is about: by the prefix's pid, else the section's. */
struct sink *section_sink(const struct section *section, const struct line *line, struct sink *out);

/* A bug report shows the present first, and the last ANR after it. */
static inline bool section_is_before(const struct section *section, int64_t time_ns)
{
    return section->time_ns != 0 && section->time_ns < time_ns;
}

void section_free(struct section *section);

#endif
