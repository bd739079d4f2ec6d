#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/budget_diff.h"
#include "base/mem.h"
#include "cli/choose.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"

/* The sides as they are read, with what struct side only borrows. */
struct sides {
    struct side *items;
    struct chosen *chosen;
    struct strings names;
    size_t count;
};

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void read_folder(struct loader *loader, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0 && errno == ENOMEM)
        mem_exhausted();
    if (count <= 0) {
        strings_push(
            &loader->errors,
            string_printf("%s: %s", folder, count ? strerror(errno) : "the folder is empty"));
    }
    for (int i = 0; i < count; i++) {
        struct error err = {""};
        char *path = string_printf("%s%s%s", folder, text_ends(text_of(folder), "/") ? "" : "/",
                                   entries[i]->d_name);
        if (!output_spares(loader->options, path, &err))
            strings_push(&loader->errors, mem_string(err.message));
        else if (!is_folder(path))
            loader_read(loader, path, false);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

/* Several files go by what their names have in common, as in "A1m-*". */
static char *name_of_side(const struct input *inputs, size_t count)
{
    struct text common = text_of(inputs[0].path);
    for (size_t i = 1; i < count; i++) {
        while (!text_same(common, text_head(text_of(inputs[i].path), common.len)))
            common.len--;
    }
    if (count == 1 || (common.len && !text_ends(common, "/")))
        return string_printf("%.*s%s", TEXT_ARG(common), count > 1 ? "*" : "");
    return string_printf("%s and %zu more", inputs[0].path, count - 1);
}

static void read_side(struct sides *sides, struct loader *loader, const struct input *inputs,
                      size_t count)
{
    size_t first_run = loader->dataset.runs.count;
    for (size_t i = 0; i < count; i++) {
        if (is_folder(inputs[i].path))
            read_folder(loader, inputs[i].path);
        else
            loader_read(loader, inputs[i].path, false);
    }
    struct error err = {""};
    struct chosen *chosen = &sides->chosen[sides->count];
    char *name = name_of_side(inputs, count);
    strings_push(&sides->names, name);
    if (loader->errors.count == 0 && !choose_runs(chosen, loader->options, &loader->dataset,
                                                  first_run, loader->dataset.runs.count, &err))
        strings_push(&loader->errors, string_printf("%s: %s", name, err.message));
    sides->items[sides->count++] = (struct side){
        .name = name,
        .folder = count == 1 && is_folder(inputs[0].path) ? inputs[0].path : NULL,
        .runs = chosen->runs,
    };
}

static void read_sides(struct sides *sides, struct loader *loader)
{
    const struct options *options = loader->options;
    sides->items = mem_zeroed(options->input_count, sizeof *sides->items);
    sides->chosen = mem_zeroed(options->input_count, sizeof *sides->chosen);
    for (size_t first = 0, end = 1; first < options->input_count; first = end++) {
        while (options->vs_count && end < options->input_count &&
               options->inputs[end].side == options->inputs[first].side)
            end++;
        read_side(sides, loader, &options->inputs[first], end - first);
    }
}

static bool check_sides(const struct options *options, struct error *err)
{
    size_t filled = 0;
    for (size_t i = 0; i < options->input_count; i++)
        filled += i == 0 || options->inputs[i].side != options->inputs[i - 1].side;
    if (options->vs_count ? filled == options->vs_count + 1 : options->input_count == 2)
        return true;
    return fail(err, "diff needs two files or two folders, or else files on both sides of each "
                     "--vs, as in: gcplot diff a1 a2 --vs b1 b2");
}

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
    if (!check_sides(options, &err))
        return give_up(&err);
    struct loader loader;
    struct sides sides = {0};
    loader_init(&loader, options);
    read_sides(&sides, &loader);
    int status = loader_complain(&loader);
    if (status == STATUS_FINE)
        status = compare_sides(options, &loader, &sides);
    for (size_t i = 0; i < sides.count; i++)
        chosen_free(&sides.chosen[i]);
    free(sides.items);
    free(sides.chosen);
    strings_free(&sides.names);
    loader_free(&loader);
    return status;
}
