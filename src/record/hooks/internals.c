#include "record/hooks/internals.h"

#include <stddef.h>
#include <stdint.h>

/* PyGC_Head, which lies just before the object. Both addresses have flags in their lowest bits. */
struct link {
    const char *next;
    const char *previous;
};

struct generation {
    struct link ring;
    int threshold;
    int count;
};

/* The start of PyThreadState. */
struct thread_state {
    void *previous, *next, *interpreter, *frame;
    int recursion_depth;
    char overflowed;
};

static const struct link *follow(const char *flagged)
{
    enum { FLAG_BITS = 3 };
    return (const void *)(flagged - ((uintptr_t)flagged & FLAG_BITS));
}

static const struct link *link_of(const PyObject *object)
{
    return (const struct link *)object - 1;
}

/* Found anew each time, since they go with the interpreter. NULL if memory is short. */
static const struct generation *current_generations(void)
{
    /* The newest object is the last of the youngest generation, and so leads back to its head. */
    PyObject *newest = PyList_New(0);
    const void *generations = newest ? follow(link_of(newest)->next) : NULL;
    Py_DecRef(newest);
    return generations;
}

bool generations_are_as_known(const int thresholds[static GENERATION_COUNT])
{
    const struct generation *generations = current_generations();
    for (size_t i = 0; i < GENERATION_COUNT; i++) {
        if (!generations || generations[i].threshold != thresholds[i])
            return false;
    }
    return true;
}

/* From both ends at once: nearly every step waits for memory, and two can wait together. */
static ssize_t length_of(const struct link *ring)
{
    const struct link *front = ring;
    const struct link *back = ring;
    for (ssize_t length = 0;; length += 2) {
        front = follow(front->next);
        if (front == back)
            return length;
        back = follow(back->previous);
        if (back == front)
            return length + 1;
    }
}

ssize_t generations_count_objects(ssize_t oldest)
{
    const struct generation *generations = current_generations();
    if (!generations || oldest < 0 || oldest >= GENERATION_COUNT)
        return -1;
    ssize_t count = 0;
    for (ssize_t i = 0; i <= oldest; i++)
        count += length_of(&generations[i].ring);
    return count;
}

bool generations_hold(const PyObject *object)
{
    return link_of(object)->next != NULL;
}

char *thread_overflow_flag(void)
{
    return &((struct thread_state *)PyThreadState_Get())->overflowed;
}
