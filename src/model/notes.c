#include "model/notes.h"

#include <stdlib.h>

#include "base/mem.h"

void notes_add(struct note_range *notes, int64_t time_ns, const char *text)
{
    if (!notes->list) {
        notes->list = mem_zeroed(1, sizeof *notes->list);
        notes->list->holder_count = 1;
    }
    struct note_list *list = notes->list;
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (struct note){time_ns, mem_string(text)};
    notes->count = list->count;
}

static int compare_notes(const void *left, const void *right)
{
    const struct note *a = left;
    const struct note *b = right;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns ? -1 : 1;
    return strcmp(a->text, b->text);
}

void notes_sort(struct note_range *notes)
{
    if (notes->count)
        qsort(notes->list->items, notes->count, sizeof(struct note), compare_notes);
}

/* The index of the range's first note after that time, or at it if `including` is set. */
static size_t find_after(const struct note_range *notes, int64_t time_ns, bool including)
{
    size_t low = notes->first;
    for (size_t high = low + notes->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int64_t middle_ns = notes->list->items[middle].time_ns;
        if (including ? middle_ns < time_ns : middle_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct note_range notes_between(const struct note_range *notes, int64_t from_ns, int64_t to_ns)
{
    size_t first = find_after(notes, from_ns, true);
    size_t end = find_after(notes, to_ns, false);
    if (end <= first)
        return (struct note_range){0};
    notes->list->holder_count++;
    return (struct note_range){notes->list, first, end - first};
}

void notes_release(struct note_range *notes)
{
    struct note_list *list = notes->list;
    *notes = (struct note_range){0};
    if (!list || --list->holder_count > 0)
        return;
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].text);
    free(list->items);
    free(list);
}
