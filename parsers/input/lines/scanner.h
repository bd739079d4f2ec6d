/*
 * Looks for many literals in one pass, in any letter case.
 *
 * It hashes four bytes at every few positions. A literal of n bytes must cover one of those
 * samples if they are at most n - 3 apart, so each is entered under every offset that could.
 */
#ifndef GCPLOT_PARSERS_INPUT_LINES_SCANNER_H
#define GCPLOT_PARSERS_INPUT_LINES_SCANNER_H

#include <stdint.h>

#include "base/text.h"

enum { SCANNER_HASH_BITS = 14 };

struct scanner_literal {
    struct text text;
    uint32_t mask;
};

/* Zero it, add the literals, then prepare it. */
struct scanner {
    struct scanner_literal *literals;
    size_t literal_count;
    size_t stride;
    bool has_short;  /* some literal is under four bytes, so that every line is a candidate */
    uint16_t *heads; /* by hash: the first probe, from 1 */
    struct scanner_probe *probes;
};

/* The literal is borrowed. An empty one matches every line. */
void scanner_add(struct scanner *scanner, const char *literal, uint32_t mask);
void scanner_prepare(struct scanner *scanner);

/* Takes the whole lines before the first that may hold a literal. */
struct text scanner_skip(const struct scanner *scanner, struct text *lines);

/* The masks of all literals in the line. */
uint32_t scanner_match(const struct scanner *scanner, struct text line);

void scanner_free(struct scanner *scanner);

#endif
