#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"

static int report_recording(struct options *options, const char *earlier_path)
{
    struct loader loader;
    loader_init(&loader, options);
    loader_read(&loader, options->record.save_path, false);
    int status = report_loaded(options, &loader, STDERR_FILENO);
    loader_free(&loader);
    /* Other formats are for programs, which a trailing line would trip up. */
    if (!options->format || options->output_path) {
        char *message = string_printf("saved%s%s; browse it with: gcplot %s",
                                      earlier_path ? ", and the one before is now " : "",
                                      earlier_path ? earlier_path : "", options->record.save_path);
        complain(message);
        free(message);
    }
    return status;
}

int command_record(struct options *options)
{
    struct error err = {""};
    if (!options->record.command)
        fail(&err, "record needs a command, as in: gcplot record -- python app.py");
    if (failed(&err) || !output_spares(options, options->record.save_path, &err))
        return give_up(&err);

    struct strings warnings = {0};
    int command_status = 0;
    char *earlier_path = NULL;
    bool recorded =
        record_command(&options->record, &command_status, &earlier_path, &warnings, &err);
    complain_of_each(&warnings);
    strings_free(&warnings);
    int status = recorded ? report_recording(options, earlier_path) : give_up(&err);
    free(earlier_path);
    return command_status ? command_status : status;
}
