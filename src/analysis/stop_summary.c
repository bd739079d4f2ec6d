#include "analysis/stop_summary.h"

/* Stops on their way into records of their own. Adding many rows at once is far quicker. */
struct batch {
    uint8_t generations[RECORDS_BLOCK + STOPS_MAX];
    uint64_t lengths_ns[RECORDS_BLOCK + STOPS_MAX];
    size_t count;
};

static void flush(struct batch *batch, struct records *singles)
{
    size_t first = singles->count;
    records_add_rows(singles, batch->count, batch->generations, NULL);
    column_append(&singles->columns[Q_PAUSE], first, batch->count, batch->lengths_ns);
    batch->count = 0;
}

bool stop_summaries_compute(struct stop_summaries *out, const struct records *records,
                            int generation_count, struct rows rows, enum depth depth,
                            const struct interrupt *interrupt)
{
    struct records singles = {0};
    struct batch batch = {0};
    size_t done = 0;
    for (; done < rows.count && !interrupted_at(interrupt, done); done++) {
        size_t row = rows.first + done;
        struct stop room[2];
        struct stop_list stops = records_stops(records, row, room);
        out->has_unknown |= stops.items && stops.count == 0;
        for (size_t i = 0; stops.items && i < stops.count; i++) {
            batch.generations[batch.count] = records->generations[row];
            batch.lengths_ns[batch.count++] = stops.items[i].length_ns;
        }
        if (batch.count >= RECORDS_BLOCK)
            flush(&batch, &singles);
    }
    flush(&batch, &singles);
    bool complete =
        done == rows.count && summaries_compute(&out->summaries, &singles, generation_count,
                                                Q_PAUSE, records_all(&singles), depth, interrupt);
    records_free(&singles);
    return complete;
}
