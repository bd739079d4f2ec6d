/*
 * Bytes allocated between collections, from an eventlog. During each collection, and at exit, every
 * capability's running total is logged, capability 0's first. The totals arrive block by block, so
 * the others' wait only until capability 0's have caught up, and are then added to them.
 */
#ifndef GCPLOT_PARSERS_GHC_ALLOCATION_H
#define GCPLOT_PARSERS_GHC_ALLOCATION_H

#include "model/records.h"

struct tally {
    uint64_t time_ns;
    uint64_t bytes; /* since the one before */
};

struct tallies {
    struct tally *items;
    size_t count;
    size_t capacity;
};

struct allocator {
    uint64_t total;
    size_t readings;
    struct tallies waiting;
    size_t reached; /* how many of the rounds it has been added to, or passed */
};

/* Starts zeroed. */
struct allocation {
    struct tallies rounds; /* all capabilities together */
    struct allocator *allocators;
    size_t allocator_count;
    size_t allocator_capacity;
};

/* False if the total is too large, or lower than it was. */
bool allocation_note(struct allocation *allocation, size_t capability, uint64_t time_ns,
                     uint64_t total);

/* Adds what can be added so far; everything, if the log is whole. */
void allocation_catch_up(struct allocation *allocation, bool whole);

/* NaN if nothing was logged. */
double allocation_total(const struct allocation *allocation);

/* The most readings that any capability has: about the number of collections. */
size_t allocation_readings(const struct allocation *allocation);

/*
 * Sets Q_ALLOCATED wherever every capability has been heard from. The records must be in order,
 * and start origin_ns later than the log says.
 */
void allocation_assign(const struct allocation *allocation, size_t capabilities, bool whole,
                       struct records *records, int64_t origin_ns);

void allocation_free(struct allocation *allocation);

#endif
