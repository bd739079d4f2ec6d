#include "base/intern.h"

#include <stdlib.h>

#include "base/mem.h"

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static uint32_t hash_of(struct text text)
{
    uint64_t hash = text.len;
    uint64_t word = 0;
    for (size_t at = 0; at + sizeof word < text.len; at += sizeof word) {
        memcpy(&word, text.ptr + at, sizeof word);
        hash = mix(hash, word);
    }
    /* The last word overlaps the one before, since copying a part of one takes a call. */
    if (text.len >= sizeof word)
        memcpy(&word, text.ptr + text.len - sizeof word, sizeof word);
    for (size_t at = 0; text.len < sizeof word && at < text.len; at++)
        word = word << 8 | (unsigned char)text.ptr[at];
    hash = mix(hash, word);
    return (uint32_t)((hash * UINT64_C(0xBF58476D1CE4E5B9)) >> 32);
}

struct text intern_text(const struct intern *table, uint32_t number)
{
    size_t begin = number ? table->ends[number - 1] + 1 : 0;
    return (struct text){table->bytes.ptr + begin, table->ends[number] - begin};
}

/* The slot that holds text, or the empty one where it belongs. */
static inline uint64_t *slot_of(const struct intern *table, struct text text, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        uint64_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (*slot == 0 ||
            (*slot >> 32 == hash && text_same(intern_text(table, (uint32_t)*slot - 1), text)))
            return slot;
    }
}

static void double_slots(struct intern *table)
{
    size_t count = size_max(8, table->slot_count * 2);
    uint64_t *slots = mem_zeroed(count, sizeof *slots);
    for (size_t old = 0; old < table->slot_count; old++) {
        if (table->slots[old] == 0)
            continue;
        size_t i = (size_t)(table->slots[old] >> 32);
        while (slots[i & (count - 1)])
            i++;
        slots[i & (count - 1)] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

uint32_t intern_add(struct intern *table, struct text text)
{
    if (table->count * 2 >= table->slot_count)
        double_slots(table);
    uint32_t hash = hash_of(text);
    uint64_t *slot = slot_of(table, text, hash);
    if (*slot == 0) {
        if (table->count == UINT32_MAX - 1)
            mem_exhausted();
        buf_add(&table->bytes, text);
        table->ends = mem_grow(table->ends, &table->capacity, table->count + 1, sizeof(size_t));
        table->ends[table->count++] = table->bytes.len;
        buf_putc(&table->bytes, '\0');
        *slot = (uint64_t)hash << 32 | table->count;
    }
    return (uint32_t)*slot - 1;
}

bool intern_find(const struct intern *table, struct text text, uint32_t *number)
{
    uint64_t slot = table->count ? *slot_of(table, text, hash_of(text)) : 0;
    if (slot)
        *number = (uint32_t)slot - 1;
    return slot != 0;
}

void intern_free(struct intern *table)
{
    buf_free(&table->bytes);
    free(table->ends);
    free(table->slots);
    *table = (struct intern){0};
}
