#include "runtimes/julia/setup.h"

#include <fcntl.h>
#include <stdlib.h>

#include "base/descriptor.h"
#include "base/mem.h"
#include "parsers/julia/command.h"
#include "runner/scratch.h"

static const unsigned char gcplot_hook_jl[] = {
#include "gcplot_hook.jl.inc"
};

static const unsigned char gcplot_start_jl[] = {
#include "gcplot_start.jl.inc"
};

/* If it is a script for Julia, the words that its #! line puts before it. */
static bool read_shebang(const char *path, struct strings *words)
{
    struct buf head = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd != NO_FD)
        fd_read(fd, &head);
    fd_close(&fd);
    struct text rest = buf_text(&head);
    struct text line = eat(&rest, "#!") ? eat_field(&rest, '\n') : text_of("");
    for (line = text_trim(line); line.len; eat_blanks(&line)) {
        char *word = text_copy(eat_field(&line, ' '));
        if (words->count == 0 &&
            (text_equals(program_name(text_of(word)), "env") || strcmp(word, "-S") == 0))
            free(word);
        else
            strings_push(words, word);
    }
    buf_free(&head);
    if (words->count && is_julia(text_of(words->items[0])))
        return true;
    strings_free(words);
    return false;
}

bool julia_command_recognised(const char *word, const char *path)
{
    struct strings words = {0};
    bool found = is_julia(text_of(word)) || read_shebang(path, &words);
    strings_free(&words);
    return found;
}

static void insert_word(struct strings *words, size_t place, const char *word)
{
    char *copy = mem_string(word);
    strings_push(words, copy);
    memmove(words->items + place + 1, words->items + place,
            (words->count - 1 - place) * sizeof *words->items);
    words->items[place] = copy;
}

static void spell_out_shebang(struct launch *launch)
{
    struct strings *words = &launch->arguments;
    size_t place = launch->subject;
    struct strings shebang = {0};
    if (is_julia(text_of(words->items[place])) || !read_shebang(launch->subject_path, &shebang))
        return;
    free(words->items[place]);
    words->items[place] = mem_string(launch->subject_path);
    for (size_t i = 0; i < shebang.count; i++)
        insert_word(words, place + i, shebang.items[i]);
    strings_free(&shebang);
}

/* Whether -L might fail. In doubt a word counts as Julia's rather than the script's. */
static bool starts_workers_without_loading(const struct strings *words, size_t place)
{
    bool starts_workers = false;
    for (bool may_be_value = false; place < words->count; place++) {
        struct text word = text_of(words->items[place]);
        bool is_switch = text_first(word) == '-';
        if (text_equals(word, "--") || (!is_switch && (!may_be_value || text_ends(word, ".jl"))))
            break;
        if (text_starts(word, "-L") || text_starts(word, "--load"))
            return false;
        starts_workers |= text_starts(word, "-p") || text_starts(word, "--procs") ||
                          text_starts(word, "--machine-file");
        may_be_value = is_switch && !text_contains(word, "=");
    }
    return starts_workers;
}

bool julia_command_add_hook(struct launch *launch, struct error *err)
{
    struct strings *words = &launch->arguments;
    const char *folder = launch->folder;
    size_t place = launch->subject;
    spell_out_shebang(launch);
    while (place < words->count && !is_julia(text_of(words->items[place])))
        place++;
    if (place++ == words->count) {
        fail(&launch->why_nothing, "gcplot gets into Julia with a switch, so the command must "
                                   "name julia itself, or a script whose #! line does");
        return true;
    }
    /* juliaup takes its channel only as the first argument. */
    place += place < words->count && words->items[place][0] == '+';
    char *word = starts_workers_without_loading(words, place)
                     ? string_printf("--eval=eval(include(\"%s/gcplot_start.jl\"))", folder)
                     : string_printf("--load=%s/gcplot_hook.jl", folder);
    insert_word(words, place, word);
    free(word);
    return scratch_put(folder, "gcplot_hook.jl", EMBEDDED(gcplot_hook_jl), err) &&
           scratch_put(folder, "gcplot_start.jl", EMBEDDED(gcplot_start_jl), err);
}
