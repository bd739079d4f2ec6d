#include "record/record.h"

bool record_command(const struct record_options *options, int *command_status,
                    struct strings *warnings, struct error *err)
{
    (void)options, (void)warnings;
    *command_status = 0;
    return fail(err, "recording is not available in this build");
}
