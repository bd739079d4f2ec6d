#include "record/spool.h"

#include <unistd.h>

#include "base/mem.h"

static const char *const kinds[] = {
    [SPOOL_BEGIN] = "begin", [SPOOL_GC] = "gc",   [SPOOL_EXIT] = "exit",
    [SPOOL_WARN] = "warn",   [SPOOL_GAP] = "gap",
};

static bool eat_count(struct text *cursor, uint64_t largest, uint64_t *value)
{
    return eat_char(cursor, ' ') && eat_u64(cursor, value) && *value <= largest;
}

static bool eat_seconds(struct text *cursor, int64_t *ns)
{
    uint64_t value = 0;
    bool found = eat_char(cursor, ' ') && eat_scaled(cursor, 9, &value) && value <= VALUE_MAX;
    *ns = (int64_t)value;
    return found;
}

static bool eat_collection(struct text *cursor, struct spool_line *line)
{
    static const enum quantity counts[] = {Q_EXAMINED, Q_COLLECTED, Q_UNCOLLECTABLE};
    int64_t start_ns = 0;
    uint64_t finalizing = 0;
    uint64_t value = 0;
    if (!eat_seconds(cursor, &start_ns) || start_ns == 0 || start_ns > line->time_ns ||
        !eat_count(cursor, 1, &finalizing) || !eat_count(cursor, GENERATIONS_MAX - 1, &value))
        return false;
    line->finalizing = finalizing;
    line->collection = collection_of((int)value);
    line->collection.start_ns = start_ns;
    int64_t pause_ns = line->time_ns - start_ns;
    if (!eat(cursor, " -1") && !eat_seconds(cursor, &pause_ns))
        return false;
    collection_set(&line->collection, Q_PAUSE, (uint64_t)pause_ns);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (eat(cursor, " -1"))
            continue;
        if (!eat_count(cursor, VALUE_MAX, &value))
            return false;
        collection_set(&line->collection, counts[i], value);
    }
    /* statm has the pages mapped, then the pages resident. */
    uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    if (eat_count(cursor, UINT64_MAX, &value) && eat_count(cursor, VALUE_MAX / page_bytes, &value))
        collection_set(&line->collection, Q_HEAP, value * page_bytes);
    return true;
}

bool spool_line_parse(struct text text, struct spool_line *line)
{
    uint64_t pid = 0;
    *line = (struct spool_line){0};
    while (!eat(&text, kinds[line->kind])) {
        if (++line->kind == COUNT_OF(kinds))
            return false;
    }
    if (!eat_count(&text, INT32_MAX, &pid) || pid == 0 ||
        !eat_count(&text, VALUE_MAX, &line->serial) || !eat_seconds(&text, &line->time_ns) ||
        (line->kind == SPOOL_BEGIN && !eat_seconds(&text, &line->cpu_ns)) ||
        (line->kind == SPOOL_GC && !eat_collection(&text, line)))
        return false;
    line->pid = (int64_t)pid;
    line->text = text_trim(text);
    return true;
}
