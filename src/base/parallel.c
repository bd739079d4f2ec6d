#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/mem.h"

enum { THREADS_MAX = 8 };

struct queue {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool *done; /* by index; or NULL */
    pthread_t helpers[THREADS_MAX];
    size_t helper_count;
};

/* False if none is left to start. */
static bool do_next_task(struct queue *queue)
{
    size_t index = queue->next++;
    if (index >= queue->count)
        return false;
    queue->task(queue->context, index);
    if (queue->done)
        queue->done[index] = true;
    return true;
}

static void *work_through(void *queue)
{
    while (do_next_task(queue))
        continue;
    return NULL;
}

static void start_helpers(struct queue *queue)
{
    int processors = queue->count < 2 ? 1 : (int)sysconf(_SC_NPROCESSORS_ONLN);
    size_t threads = size_min(queue->count, (size_t)int_clamp(processors, 1, THREADS_MAX));
    while (queue->helper_count + 1 < threads &&
           pthread_create(&queue->helpers[queue->helper_count], NULL, work_through, queue) == 0)
        queue->helper_count++;
}

static void join_helpers(struct queue *queue)
{
    while (queue->helper_count)
        pthread_join(queue->helpers[--queue->helper_count], NULL);
}

void parallel_for(size_t count, void (*task)(void *context, size_t index), void *context)
{
    struct queue queue = {.task = task, .context = context, .count = count};
    start_helpers(&queue);
    work_through(&queue);
    join_helpers(&queue);
}

void parallel_in_order(size_t count, void (*make)(void *context, size_t index),
                       bool (*use)(void *context, size_t index), void *context)
{
    struct queue queue = {.task = make, .context = context, .count = count};
    queue.done = mem_zeroed(count, sizeof *queue.done);
    start_helpers(&queue);
    for (size_t index = 0; index < count; index++) {
        /* The wait is for one task that has begun, which is less than falling asleep would take. */
        while (!queue.done[index]) {
            if (!do_next_task(&queue))
                sched_yield();
        }
        if (!use(context, index))
            break;
    }
    queue.next = count;
    join_helpers(&queue);
    free((void *)queue.done);
}
