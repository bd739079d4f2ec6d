#include "cli/sides.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/mem.h"
#include "base/utf8.h"
#include "cli/output.h"

static const char needs_two_sides[] = "diff needs two files or two folders, or else files on both "
                                      "sides of each --vs, as in: gcplot diff a1 a2 --vs b1 b2";

/* The files found in folders, by their names up to the last dot. */
struct folder_files {
    struct intern with_runs;
    struct strings without_runs;
    struct strings reasons; /* one for each of those */
};

bool sides_check(const struct options *options, struct error *err)
{
    size_t filled = 0;
    for (size_t i = 0; i < options->input_count; i++)
        filled += i == 0 || options->inputs[i].side != options->inputs[i - 1].side;
    if (options->runs_commands)
        return (options->input_count >= 2 && !options->vs_count) ||
               fail(err, "--commands needs two commands or more, each in quotes, as in: "
                         "gcplot diff --commands 'python old.py' 'python new.py'");
    if (options->repeat || options->save_path)
        return fail(err, "in diff, --repeat and --save go with --commands");
    size_t count = options->input_count;
    if (options->vs_count ? filled == options->vs_count + 1 : count == 1 || count == 2)
        return true;
    return fail(err, "%s", needs_two_sides);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void read_member(struct loader *loader, const char *path, struct folder_files *files)
{
    struct error err = {""};
    if (!output_spares(loader->options, path, &err)) {
        strings_push(&loader->errors, mem_string(err.message));
        return;
    }
    const char *name = strrchr(path, '/') + 1;
    const char *dot = strrchr(name, '.');
    struct text stem = dot ? text_between(name, dot) : text_of(name);
    size_t runs_before = loader->dataset.runs.count;
    if (loader_read(loader, path, false) || loader->dataset.runs.count > runs_before) {
        intern_add(&files->with_runs, stem);
    } else {
        strings_push(&files->without_runs, text_copy(stem));
        strings_push(&files->reasons, loader->errors.items[--loader->errors.count]);
    }
}

static void read_folder(struct loader *loader, const char *folder, struct folder_files *files)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        strings_push(&loader->errors, string_printf("%s: %s", folder, strerror(errno)));
        return;
    }
    size_t runs_before = loader->dataset.runs.count;
    for (int i = 0; i < count; i++) {
        char *path = string_printf("%s%s%s", folder, text_ends(text_of(folder), "/") ? "" : "/",
                                   entries[i]->d_name);
        if (!is_folder(path))
            read_member(loader, path, files);
        free(path);
        free(entries[i]);
    }
    free(entries);
    if (loader->dataset.runs.count == runs_before)
        strings_push(&loader->errors, string_printf("%s: no file in it holds GC data", folder));
}

/* A README is only in the way, but a file whose namesake has data is a measurement that failed. */
static void judge_unread_files(struct loader *loader, const struct folder_files *files)
{
    for (size_t i = 0; i < files->reasons.count; i++) {
        const char *reason = files->reasons.items[i];
        const char *advice = strstr(reason, ". ");
        struct text cause = advice ? text_between(reason, advice) : text_of(reason);
        if (loader->options->strict ||
            intern_find(&files->with_runs, text_of(files->without_runs.items[i]), &(uint32_t){0}))
            strings_push(&loader->errors, mem_string(reason));
        else
            strings_push(&loader->dataset.warnings,
                         string_printf("%.*s; it is left out", TEXT_ARG(cause)));
    }
}

static struct text common_start(const struct input *inputs, size_t count)
{
    struct text common = text_of(inputs[0].path);
    for (size_t i = 1; i < count; i++) {
        while (!text_same(common, text_head(text_of(inputs[i].path), common.len)))
            common.len--;
    }
    return utf8_head(text_of(inputs[0].path), common.len);
}

/* The folder that all inputs lie in, which says nothing about a side. */
static size_t shared_folder_length(const struct options *options)
{
    struct text common = common_start(options->inputs, options->input_count);
    for (size_t i = 0; common.len && i < options->input_count; i++)
        common.len -= strlen(options->inputs[i].path) == common.len;
    const char *slash = text_find_last(common, "/");
    return slash ? (size_t)(slash + 1 - common.ptr) : 0;
}

/* Several files go by what their names have in common, as in "A1m-*". */
static char *name_of_side(const struct input *inputs, size_t count, size_t folder_length)
{
    struct text common = text_drop(common_start(inputs, count), folder_length);
    char *name = count == 1 || common.len
                     ? string_printf("%.*s%s", TEXT_ARG(common), count > 1 ? "*" : "")
                     : string_printf("%s and %zu more", inputs[0].path + folder_length, count - 1);
    char *printable = utf8_printable(text_of(strcmp(name, "-") == 0 ? "stdin" : name));
    free(name);
    return printable;
}

/* Only a later part of the input before it is read without giving a run or an error. */
static void refuse_part_of_last_side(struct loader *loader, const char *path)
{
    const struct run_list *runs = &loader->dataset.runs;
    strings_push(&loader->errors,
                 string_printf("%s and %s are parts of one snapshot; diff needs two, each named by "
                               "any one of its files",
                               runs->items[runs->count - 1]->source, path));
}

static void choose_side(struct chosen *chosen, struct loader *loader, size_t first_run,
                        const char *first_path, const char *name)
{
    size_t end = loader->dataset.runs.count;
    struct error err = {""};
    if (loader->errors.count || loader->reader.stopped)
        return;
    if (end == first_run && first_run > 0)
        refuse_part_of_last_side(loader, first_path);
    else if (!choose_runs(chosen, loader->options, &loader->dataset, first_run, end, &err))
        strings_push(&loader->errors, text_starts(text_of(err.message), first_path)
                                          ? mem_string(err.message)
                                          : string_printf("%s: %s", name, err.message));
}

static void read_side(struct sides *sides, struct loader *loader, const struct input *inputs,
                      size_t count, struct folder_files *files)
{
    size_t first_run = loader->dataset.runs.count;
    for (size_t i = 0; i < count; i++) {
        if (is_folder(inputs[i].path))
            read_folder(loader, inputs[i].path, files);
        else
            loader_read(loader, inputs[i].path, false);
    }
    struct chosen *chosen = &sides->chosen[sides->count];
    char *name = name_of_side(inputs, count, shared_folder_length(loader->options));
    strings_push(&sides->names, name);
    choose_side(chosen, loader, first_run, inputs[0].path, name);
    sides->items[sides->count++] = (struct side){
        .name = name,
        .folder = count == 1 && is_folder(inputs[0].path) ? inputs[0].path : NULL,
        .runs = chosen->runs,
    };
}

static char *name_of_execution(const struct execution *execution, bool commands_differ)
{
    const char *command = execution->command ? execution->command : "";
    if (!commands_differ)
        return mem_string(execution->setting ? execution->setting : "defaults");
    return execution->setting ? string_printf("%s with %s", command, execution->setting)
                              : mem_string(command);
}

static bool do_commands_differ(const struct run_list *runs)
{
    const char *first = runs->items[0]->execution.command;
    for (size_t i = 0; i < runs->count; i++) {
        const char *command = runs->items[i]->execution.command;
        if (first && command && strcmp(first, command) != 0)
            return true;
    }
    return false;
}

void sides_of_recording(struct sides *sides, struct loader *loader)
{
    struct error err = {""};
    struct intern names = {0};
    const struct run_list *runs = &sides->whole.runs;
    if (choose_runs(&sides->whole, loader->options, &loader->dataset, 0, loader->dataset.runs.count,
                    &err))
        sides->items = mem_zeroed(runs->count, sizeof *sides->items);
    bool commands_differ = sides->items && do_commands_differ(runs);
    for (size_t i = 0; sides->items && i < runs->count; i++) {
        char *name = name_of_execution(&runs->items[i]->execution, commands_differ);
        size_t side = intern_add(&names, text_of(name));
        if (side == sides->count) {
            strings_push(&sides->names, name);
            sides->items[sides->count++].name = name;
        } else {
            free(name);
        }
        run_list_push(&sides->items[side].runs, runs->items[i]);
    }
    intern_free(&names);
    if (sides->count < 2)
        strings_push(&loader->errors, mem_string(failed(&err) ? err.message : needs_two_sides));
}

void sides_read(struct sides *sides, struct loader *loader)
{
    const struct options *options = loader->options;
    if (options->input_count == 1) {
        if (is_folder(options->inputs[0].path))
            strings_push(&loader->errors, mem_string(needs_two_sides));
        else if (loader_read(loader, options->inputs[0].path, false))
            sides_of_recording(sides, loader);
        return;
    }
    struct folder_files files = {0};
    sides->items = mem_zeroed(options->input_count, sizeof *sides->items);
    sides->chosen = mem_zeroed(options->input_count, sizeof *sides->chosen);
    for (size_t first = 0, end = 1; first < options->input_count; first = end++) {
        while (options->vs_count && end < options->input_count &&
               options->inputs[end].side == options->inputs[first].side)
            end++;
        read_side(sides, loader, &options->inputs[first], end - first, &files);
    }
    judge_unread_files(loader, &files);
    intern_free(&files.with_runs);
    strings_free(&files.without_runs);
    strings_free(&files.reasons);
}

void sides_free(struct sides *sides)
{
    for (size_t i = 0; i < sides->count; i++) {
        if (sides->chosen)
            chosen_free(&sides->chosen[i]);
        else
            run_list_free(&sides->items[i].runs);
    }
    chosen_free(&sides->whole);
    free(sides->items);
    free(sides->chosen);
    strings_free(&sides->names);
    *sides = (struct sides){0};
}
