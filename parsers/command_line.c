#include "parsers/command_line.h"

#include <stdlib.h>

#include "base/mem.h"
#include "parsers/runtimes.h"

struct text program_name(struct text path)
{
    return text_drop(path, text_through_last(path, '/').len);
}

bool is_wrapper(struct text word)
{
    static const char *const wrappers[] = {"env",    "ionice", "nice",    "nohup",
                                           "stdbuf", "time",   "taskset", "timeout"};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (text_equals(program_name(word), wrappers[i]))
            return true;
    }
    return false;
}

static bool is_assignment(struct text word)
{
    return eat_while(&word, is_word).len > 0 && text_first(word) == '=';
}

/* NULL if the word names no interpreter. */
static const struct command_syntax *interpreter_syntax(struct text word)
{
    for (const struct runtime *const *each = runtimes_all(); *each; each++) {
        const struct command_syntax *syntax = (*each)->command;
        if (syntax && syntax->is_interpreter && syntax->is_interpreter(word))
            return syntax;
    }
    return NULL;
}

/* The syntax of flags that any program may have been given. */
static const struct command_syntax *linked_syntax(void)
{
    const struct runtime *const *each = runtimes_all();
    while (!(*each)->command || !(*each)->command->flag_marker)
        each++;
    return (*each)->command;
}

/* Takes words up to the program, and returns it. A wrapper's own arguments could be anything. */
static struct text eat_program(struct text *words)
{
    struct text first = eat_field(words, '\0');
    while (is_assignment(first))
        first = eat_field(words, '\0');
    for (struct text rest = *words; is_wrapper(first) && rest.len;) {
        struct text word = eat_field(&rest, '\0');
        if (!is_assignment(word) && (interpreter_syntax(word) || text_starts(word, "./"))) {
            *words = rest;
            return word;
        }
    }
    return first;
}

char *command_label(struct text words, bool keeps_arguments)
{
    struct buf label = {0};
    struct text program = keeps_arguments ? eat_field(&words, '\0') : eat_program(&words);
    buf_add(&label, program);
    const struct command_syntax *syntax = keeps_arguments ? NULL : interpreter_syntax(program);
    if (syntax)
        syntax->label_arguments(&label, words);
    else
        linked_syntax()->label_flags(&label, words, keeps_arguments);
    return buf_take(&label);
}

void command_split(struct text command, struct buf *words)
{
    while (command.len) {
        while (command.len && !is_blank(command.ptr[0])) {
            char first = command.ptr[0];
            text_advance(&command, 1);
            if (first == '\'' || first == '"')
                buf_add(words, eat_field(&command, first));
            else
                buf_putc(words, (char)(first == '\\' && eat_char(&command, '\'') ? '\'' : first));
        }
        buf_putc(words, '\0');
        eat_blanks(&command);
    }
}

char *command_label_of_line(struct text command)
{
    struct buf words = {0};
    bool is_forked = text_ends(command, FORKED_SUFFIX);
    command_split(text_head(command, command.len - (is_forked ? strlen(FORKED_SUFFIX) : 0)),
                  &words);
    char *label = command_label(buf_text(&words), false);
    char *whole = string_printf("%s%s", label, is_forked ? FORKED_SUFFIX : "");
    free(label);
    buf_free(&words);
    return whole;
}

bool is_command_line(struct text label)
{
    struct text first = eat_field(&label, ' ');
    return label.len && (interpreter_syntax(first) || is_wrapper(first) || is_assignment(first) ||
                         text_starts(first, "/") || text_starts(first, "./") ||
                         text_contains(label, linked_syntax()->flag_marker));
}

void drop_arguments_from_label(struct run *run)
{
    if (!run->label || run->label_is_name || !is_command_line(text_of(run->label)))
        return;
    char *label = command_label_of_line(text_of(run->label));
    run_set_label(run, text_of(label));
    free(label);
}
