#include "parsers/julia/command.h"

#include "parsers/command_line.h"

bool is_julia(struct text path)
{
    struct text name = program_name(path);
    return eat(&name, "julia") && (!is_letter(text_first(name)) || text_equals(name, "launcher"));
}

static bool is_among(struct text name, const char *names)
{
    for (struct text rest = text_of(names); rest.len;) {
        if (text_same(name, eat_field(&rest, ' ')))
            return true;
    }
    return false;
}

/* A switch, whose value may be joined to it or be the next word. */
struct julia_switch {
    struct text name;
    struct text value;
};

static struct julia_switch eat_switch(struct text word, struct text *rest)
{
    /* Julia's other switches all need a value. */
    static const char without_value[] =
        "-v -h -i -q -O -g --version --help --help-hidden --interactive --quiet --project "
        "--optimize --debug-info --code-coverage --track-allocation --worker --lisp "
        "--image-codegen --rr-detach --strip-metadata --strip-ir --experimental --trim "
        "--trace-compile-timing --gc-sweep-always-full";
    bool is_long = text_starts(word, "--");
    struct julia_switch found = {text_head(word, 2), text_drop(word, 2)};
    if (is_long) {
        found.value = word;
        found.name = eat_field(&found.value, '=');
    }
    if (found.name.len == word.len && !is_among(found.name, without_value))
        found.value = eat_field(rest, '\0');
    return found;
}

/* Appends the GC flags, and the script or the module. arguments are the words after julia. */
static void label_arguments(struct buf *label, struct text arguments)
{
    static const char gc_flags[] = "--heap-size-hint --gcthreads --hard-heap-limit "
                                   "--heap-target-increment --gc-sweep-always-full";
    bool has_code = false;
    /* juliaup takes a channel, such as +1.10, as the first argument. */
    if (text_first(arguments) == '+')
        eat_field(&arguments, '\0');
    while (arguments.len) {
        struct text word = eat_field(&arguments, '\0');
        if (text_equals(word, "--") || text_equals(word, "-") || text_first(word) != '-') {
            struct text script = text_equals(word, "--") ? eat_field(&arguments, '\0') : word;
            /* After inline code, it is that code's first argument. */
            if (!has_code && script.len)
                buf_printf(label, " %.*s", TEXT_ARG(script));
            return;
        }
        struct julia_switch found = eat_switch(word, &arguments);
        if (is_among(found.name, "-m --module")) {
            buf_printf(label, " -m %.*s", TEXT_ARG(found.value));
            return;
        }
        if (is_among(found.name, gc_flags)) {
            buf_printf(label, " %.*s%s%.*s", TEXT_ARG(found.name), found.value.len ? "=" : "",
                       TEXT_ARG(found.value));
        } else if (!has_code && is_among(found.name, "-e -E --eval --print")) {
            has_code = true;
            buf_puts(label, " -e");
        }
    }
}

const struct command_syntax julia_syntax = {
    .is_interpreter = is_julia,
    .label_arguments = label_arguments,
};
