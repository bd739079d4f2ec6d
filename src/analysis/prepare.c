#include "analysis/prepare.h"

#include "base/parallel.h"

/* With fewer, starting a thread costs more than it saves. */
enum { ROWS_FOR_THREADS = 20000 };

/* Each task fills the summaries of a quantity of its own, so they need no lock. */
struct plan {
    struct analysis *analysis;
    enum depth depths[RECORD_QUANTITIES];
    enum quantity order[RECORD_QUANTITIES];
    size_t count;
};

static void add_task(struct plan *plan, enum quantity quantity, enum depth depth)
{
    const struct analysis *analysis = plan->analysis;
    if (plan->depths[quantity] == DEPTH_NONE && analysis->summaries[quantity].depth < depth &&
        records_have(&analysis->run->records, quantity)) {
        plan->depths[quantity] = depth;
        plan->order[plan->count++] = quantity;
    }
}

static void run_task(void *context, size_t index)
{
    const struct plan *plan = context;
    struct analysis *analysis = plan->analysis;
    enum quantity quantity = plan->order[index];
    summaries_compute(&analysis->summaries[quantity], &analysis->run->records,
                      analysis->run->generation_count, quantity, analysis->rows,
                      plan->depths[quantity], NULL);
}

void analysis_prepare(struct analysis *analysis, const enum quantity *quantities, size_t count)
{
    if (analysis->rows.count < ROWS_FOR_THREADS || analysis->interrupt)
        return;
    struct plan plan = {.analysis = analysis};
    for (size_t i = 0; i < count; i++)
        add_task(&plan, quantities[i], DEPTH_RANKS);
    for (enum quantity quantity = 0; quantity_is_stored(quantity); quantity++) {
        if (quantity_info(quantity)->kind != QUANTITY_LEVEL)
            add_task(&plan, quantity, DEPTH_SUMS);
    }
    parallel_for(plan.count, run_task, &plan);
}
