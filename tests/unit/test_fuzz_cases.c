/* Replays what the fuzzer found. A case's name starts with its target's. */
#include "tests/unit/unit.h"

#include <glob.h>

#include "tests/fuzz/targets.h"
#include "tests/fuzz/trial.h"

TEST(kept_cases_break_no_promise)
{
    glob_t cases;
    assert_int_equal(glob("tests/fuzz/cases/*", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        struct text name = text_of(strrchr(cases.gl_pathv[i], '/') + 1);
        print_message("%s\n", name.ptr);
        const struct target *target = target_named(eat_field(&name, '-'));
        assert_non_null(target);
        struct buf input = {0};
        trial_load(&input, cases.gl_pathv[i]);
        target_try(target, buf_text(&input));
        buf_free(&input);
    }
    globfree(&cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_cases_break_no_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
