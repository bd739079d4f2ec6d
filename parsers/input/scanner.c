#include "parsers/input/scanner.h"

#include <stdlib.h>

#include "base/mem.h"

enum { GRAM_BYTES = 4, STRIDE_MAX = 4, PROBED_LITERALS_MAX = 4096 };

struct scanner_probe {
    const struct scanner_literal *literal;
    uint32_t gram;
    uint16_t offset; /* of the gram in the literal */
    uint16_t next;   /* with the same hash, from 1 */
};

/* Setting the case bit also confuses some punctuation, which the full comparison sorts out. */
static inline uint32_t gram_at(const char *bytes)
{
    uint32_t gram = 0;
    memcpy(&gram, bytes, GRAM_BYTES);
    return gram | UINT32_C(0x20202020);
}

static inline uint32_t hash_of(uint32_t gram)
{
    return (gram * UINT32_C(0x9E3779B1)) >> (32 - SCANNER_HASH_BITS);
}

void scanner_add(struct scanner *scanner, const char *literal, uint32_t mask)
{
    scanner->literals =
        mem_resize(scanner->literals, scanner->literal_count + 1, sizeof *scanner->literals);
    scanner->literals[scanner->literal_count++] = (struct scanner_literal){text_of(literal), mask};
}

static bool is_probed(const struct scanner *scanner, size_t index)
{
    return scanner->literals[index].text.len >= GRAM_BYTES && index < PROBED_LITERALS_MAX;
}

void scanner_prepare(struct scanner *scanner)
{
    scanner->stride = STRIDE_MAX;
    for (size_t i = 0; i < scanner->literal_count; i++) {
        size_t len = scanner->literals[i].text.len;
        if (is_probed(scanner, i))
            scanner->stride = size_min(scanner->stride, len - GRAM_BYTES + 1);
        else
            scanner->has_short = true;
    }
    scanner->heads = mem_zeroed((size_t)1 << SCANNER_HASH_BITS, sizeof *scanner->heads);
    scanner->probes = mem_zeroed(scanner->literal_count * STRIDE_MAX, sizeof *scanner->probes);
    uint16_t count = 0;
    for (size_t i = 0; i < scanner->literal_count; i++) {
        const struct scanner_literal *literal = &scanner->literals[i];
        for (size_t offset = 0; is_probed(scanner, i) && offset < scanner->stride; offset++) {
            uint32_t gram = gram_at(literal->text.ptr + offset);
            uint16_t *head = &scanner->heads[hash_of(gram)];
            scanner->probes[count] = (struct scanner_probe){literal, gram, (uint16_t)offset, *head};
            *head = ++count;
        }
    }
}

/* Adds to mask those of the literals that cover the sample at position. */
static uint32_t verify(const struct scanner *scanner, struct text text, size_t position,
                       uint32_t mask)
{
    uint32_t gram = gram_at(text.ptr + position);
    for (uint16_t i = scanner->heads[hash_of(gram)]; i; i = scanner->probes[i - 1].next) {
        const struct scanner_probe *probe = &scanner->probes[i - 1];
        if (probe->gram != gram || probe->offset > position || !(probe->literal->mask & ~mask))
            continue;
        struct text literal = probe->literal->text;
        struct text found = text_head(text_drop(text, position - probe->offset), literal.len);
        /* The last byte rules out most near misses, and nearly all hits are spelt exactly. */
        if (found.len == literal.len &&
            to_lower(found.ptr[found.len - 1]) == to_lower(literal.ptr[literal.len - 1]) &&
            (text_same(found, literal) || text_equals_nocase(found, literal.ptr)))
            mask |= probe->literal->mask;
    }
    return mask;
}

/* The first sample from `position` on whose hash is known; past the last sample if none is. */
static size_t next_candidate(const struct scanner *scanner, struct text text, size_t position)
{
    const uint16_t *heads = scanner->heads;
    const size_t stride = scanner->stride;
    while (position + GRAM_BYTES <= text.len && !heads[hash_of(gram_at(text.ptr + position))])
        position += stride;
    return position;
}

const char *scanner_find(const struct scanner *scanner, struct text lines)
{
    if (scanner->has_short)
        return lines.ptr;
    for (size_t at = 0;; at += scanner->stride) {
        at = next_candidate(scanner, lines, at);
        if (at + GRAM_BYTES > lines.len)
            return NULL;
        if (verify(scanner, lines, at, 0))
            return lines.ptr + at;
    }
}

uint32_t scanner_match(const struct scanner *scanner, struct text line)
{
    uint32_t mask = 0;
    for (size_t i = 0; scanner->has_short && i < scanner->literal_count; i++) {
        if (!is_probed(scanner, i) && text_contains_nocase(line, scanner->literals[i].text.ptr))
            mask |= scanner->literals[i].mask;
    }
    for (size_t at = 0;; at += scanner->stride) {
        at = next_candidate(scanner, line, at);
        if (at + GRAM_BYTES > line.len)
            return mask;
        mask = verify(scanner, line, at, mask);
    }
}

void scanner_free(struct scanner *scanner)
{
    free(scanner->literals);
    free(scanner->heads);
    free(scanner->probes);
}
