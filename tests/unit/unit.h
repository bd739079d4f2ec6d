/* cmocka, after the headers that it needs, and what several tests share. */
#ifndef GCPLOT_TESTS_UNIT_H
#define GCPLOT_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's macro would hide base/error.h's function. */
#undef fail

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected)                                                              \
    assert_true(fabs((actual) - (expected)) <= 1e-9 * fabs((double)(expected)))

/* A seeded number below limit, the same on every machine. */
static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return limit ? (*seed >> 16) % limit : 0;
}

#endif
