#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/mem.h"

enum { THREADS_MAX = 8 };

struct queue {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void *work_through(void *opaque)
{
    struct queue *queue = opaque;
    for (size_t index = 0; (index = queue->next++) < queue->count;)
        queue->task(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context)
{
    struct queue queue = {task, context, count, 0};
    size_t processors =
        count < 2 ? 1 : (size_t)int_clamp((int)sysconf(_SC_NPROCESSORS_ONLN), 1, THREADS_MAX);
    pthread_t helpers[THREADS_MAX];
    size_t started = 0;
    while (started + 1 < size_min(count, processors) &&
           pthread_create(&helpers[started], NULL, work_through, &queue) == 0)
        started++;
    work_through(&queue);
    while (started)
        pthread_join(helpers[--started], NULL);
}
