#include "record/spool.h"

#include <unistd.h>

#include "base/mem.h"

static const char *const kinds[] = {
    [SPOOL_BEGIN] = "begin", [SPOOL_GC] = "gc",   [SPOOL_EXIT] = "exit",
    [SPOOL_WARN] = "warn",   [SPOOL_GAP] = "gap",
};

static bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

static bool eat_hex(struct text *cursor, uint64_t largest, uint64_t *value)
{
    if (!eat_char(cursor, ' '))
        return false;
    struct text digits = eat_while(cursor, is_hex_digit);
    *value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        char digit = digits.ptr[i];
        *value = *value << 4 | (uint64_t)(is_digit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return digits.len > 0 && digits.len <= 2 * sizeof *value && *value <= largest;
}

/* -1 stands for none. */
static bool eat_objects(struct text *cursor, struct collection *collection, enum quantity quantity)
{
    uint64_t count = 0;
    if (eat(cursor, " -1"))
        return true;
    if (!eat_hex(cursor, VALUE_MAX, &count))
        return false;
    collection_set(collection, quantity, count);
    return true;
}

/* Seven decimals, unless the read failed or the line was cut. */
static void read_statm(struct text statm, struct collection *collection)
{
    enum { RESIDENT = 1, FIELD_COUNT = 7, ALWAYS_ZERO = FIELD_COUNT - 1 };
    uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t pages[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!eat_char(&statm, ' ') || !eat_u64(&statm, &pages[i]))
            return;
    }
    if (statm.len == 0 && pages[ALWAYS_ZERO] == 0 && pages[RESIDENT] <= VALUE_MAX / page_bytes)
        collection_set(collection, Q_HEAP, pages[RESIDENT] * page_bytes);
}

static bool eat_seconds(struct text *cursor, int64_t *ns)
{
    uint64_t value = 0;
    bool found = eat_char(cursor, ' ') && eat_scaled(cursor, 9, &value) && value <= VALUE_MAX;
    *ns = (int64_t)value;
    return found;
}

static bool eat_beginning(struct text *cursor, struct spool_line *line)
{
    uint64_t is_successor = 0;
    bool found = eat_seconds(cursor, &line->cpu_ns) && eat_hex(cursor, 1, &is_successor);
    line->is_successor = is_successor;
    return found;
}

static bool eat_collection(struct text *cursor, struct spool_line *line)
{
    struct collection *collection = &line->collection;
    uint64_t finalizing = 0;
    uint64_t generation = 0;
    *collection = collection_of(GEN_UNKNOWN);
    if (!eat_seconds(cursor, &collection->start_ns) || collection->start_ns == 0 ||
        collection->start_ns > line->time_ns || !eat_hex(cursor, 1, &finalizing) ||
        !eat_objects(cursor, collection, Q_EXAMINED))
        return false;
    int64_t pause_ns = line->time_ns - collection->start_ns;
    if ((!eat(cursor, " -1") && !eat_seconds(cursor, &pause_ns)) ||
        !eat_hex(cursor, GENERATIONS_MAX - 1, &generation) ||
        !eat_objects(cursor, collection, Q_COLLECTED) ||
        !eat_objects(cursor, collection, Q_UNCOLLECTABLE))
        return false;
    line->finalizing = finalizing;
    collection->generation = (int)generation;
    collection_set(collection, Q_PAUSE, (uint64_t)pause_ns);
    read_statm(*cursor, collection);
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
    if (!eat_hex(&text, INT32_MAX, &pid) || pid == 0 || !eat_hex(&text, VALUE_MAX, &line->serial) ||
        !eat_seconds(&text, &line->time_ns) ||
        (line->kind == SPOOL_BEGIN && !eat_beginning(&text, line)) ||
        (line->kind == SPOOL_GC && !eat_collection(&text, line)))
        return false;
    line->pid = (int64_t)pid;
    line->text = text_trim(text);
    return true;
}
