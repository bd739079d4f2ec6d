/* libFuzzer's entry points. It leaves arguments that start with "--" to us. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static const struct target *target;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    for (int i = 1; i < *argc; i++) {
        struct text argument = text_of((*argv)[i]);
        if (eat(&argument, "--target="))
            target = target_named(argument);
    }
    if (!target) {
        fputs("fuzzer: expected --target=NAME, with a name from tests/fuzz/targets.c\n", stderr);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    target_try(target, (struct text){(const char *)bytes, count});
    return 0;
}
