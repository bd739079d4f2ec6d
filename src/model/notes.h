/*
 * Lines that were chosen with --mark, and were written by no process that has a run: a deploy
 * script, say. They mark every run that they fall inside, so the runs share one list.
 */
#ifndef GCPLOT_MODEL_NOTES_H
#define GCPLOT_MODEL_NOTES_H

#include <stdint.h>

#include "base/text.h"

struct note {
    int64_t time_ns;
    char *text;
};

struct note_list {
    struct note *items; /* in order of time */
    size_t count;
    size_t capacity;
    size_t holder_count;
};

/* A stretch of a list, which it keeps alive. A zeroed range is empty. */
struct note_range {
    struct note_list *list;
    size_t first;
    size_t count;
};

/* Copies the text. Only for a range that is the whole of its list, and is not shared yet. */
void notes_add(struct note_range *notes, int64_t time_ns, const char *text);
void notes_sort(struct note_range *notes);

/* A further hold on those of the notes that lie between the two times, ends included. */
struct note_range notes_between(const struct note_range *notes, int64_t from_ns, int64_t to_ns);

void notes_release(struct note_range *notes);

#endif
