#include "record/hooks/generations.h"

#include <stdint.h>

#include "record/hooks/python_abi.h"

/* PyGC_Head, which lies just before each object that the collector tracks. */
struct link {
    const struct link *next;
    const char *flagged_previous;
};

struct generation {
    struct link ring;
    int threshold;
    int count;
};

static const struct link *previous_of(const struct link *link)
{
    enum { FLAG_BITS = 3 };
    return (const void *)(link->flagged_previous - ((uintptr_t)link->flagged_previous & FLAG_BITS));
}

const struct generation *generations_find(const int thresholds[static GENERATION_COUNT])
{
    /* The newest object is the last of the youngest generation, and so leads back to its head. */
    PyObject *newest = PyList_New(0);
    if (!newest)
        return NULL;
    const struct generation *generations = (const void *)((const struct link *)newest - 1)->next;
    Py_DecRef(newest);
    for (size_t i = 0; generations && i < GENERATION_COUNT; i++) {
        if (generations[i].threshold != thresholds[i])
            return NULL;
    }
    return generations;
}

/* From both ends at once: nearly every step waits for memory, and two can wait together. */
static size_t length_of(const struct link *ring)
{
    const struct link *front = ring;
    const struct link *back = ring;
    for (size_t length = 0;; length += 2) {
        front = front->next;
        if (front == back)
            return length;
        back = previous_of(back);
        if (back == front)
            return length + 1;
    }
}

size_t generations_count_objects(const struct generation *generations, size_t oldest)
{
    size_t count = 0;
    for (size_t i = 0; i <= oldest && i < GENERATION_COUNT; i++)
        count += length_of(&generations[i].ring);
    return count;
}
