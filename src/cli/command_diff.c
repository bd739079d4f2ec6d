#include <unistd.h>

#include "analysis/budget_diff.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/sides.h"

static int compare_sides(struct options *options, const struct loader *loader,
                         const struct sides *sides)
{
    struct run_list all = {0};
    struct strings warnings = {0};
    for (size_t side = 0; side < sides->count; side++) {
        chosen_warnings(&sides->chosen[side], &loader->dataset, &warnings);
        for (size_t i = 0; i < sides->items[side].runs.count; i++)
            run_list_push(&all, sides->items[side].runs.items[i]);
    }
    struct diff diff;
    struct error err = {""};
    bool comparable = diff_init(&diff, sides->items, sides->count, &err);
    complain_of_each(&warnings);
    complain_of_each(&diff.warnings);
    int status = STATUS_FINE;
    if (comparable) {
        budgets_check_diff(&options->budgets, &diff);
        status = output_report(options, STDOUT_FILENO, &all, &diff);
    } else {
        status = give_up(&err);
    }
    diff_free(&diff);
    strings_free(&warnings);
    run_list_free(&all);
    return status;
}

int command_diff(struct options *options)
{
    struct error err = {""};
    if (!sides_check(options, &err))
        return give_up(&err);
    struct loader loader;
    struct sides sides = {0};
    loader_init(&loader, options);
    sides_read(&sides, &loader);
    int status = loader_complain(&loader);
    if (status == STATUS_FINE)
        status = compare_sides(options, &loader, &sides);
    sides_free(&sides);
    loader_free(&loader);
    return status;
}
