#include "parsers/cpython/command.h"

#include "parsers/command_line.h"

bool is_python(struct text path)
{
    struct text name = program_name(path);
    return (eat(&name, "python") || eat(&name, "Python")) &&
           (name.len == 0 || is_digit(name.ptr[0])) && !text_contains(name, "-");
}

/* Reads one word of switches, such as "uSm", and the word after it if the last switch needs one. */
static void read_switches(struct python_command *command, struct text letters, struct text *rest)
{
    while (letters.len) {
        char letter = letters.ptr[0];
        text_advance(&letters, 1);
        if (!command->isolation && strchr("IES", letter))
            command->isolation = letter;
        command->only_informs |= strchr("Vh?", letter) != NULL;
        if (!strchr("cmXWQ", letter))
            continue;
        struct text value = letters.len ? letters : eat_field(rest, '\0');
        if (letter == 'c' || letter == 'm')
            command->mode = letter;
        if (letter == 'm')
            command->target = value;
        return;
    }
}

struct python_command python_command_parse(struct text arguments)
{
    struct python_command command = {0};
    while (arguments.len && !command.mode) {
        struct text word = eat_field(&arguments, '\0');
        if (text_equals(word, "--") || text_equals(word, "-") || text_first(word) != '-') {
            command.target = text_equals(word, "--") ? eat_field(&arguments, '\0') : word;
            break;
        }
        if (text_equals(word, "--check-hash-based-pycs"))
            eat_field(&arguments, '\0');
        else if (text_starts(word, "--"))
            command.only_informs = true;
        else
            read_switches(&command, text_drop(word, 1), &arguments);
    }
    return command;
}

/* Appends the script or the module. */
static void label_arguments(struct buf *label, struct text arguments)
{
    struct python_command command = python_command_parse(arguments);
    if (command.mode)
        buf_printf(label, " -%c", command.mode);
    if (command.target.len)
        buf_printf(label, " %.*s", TEXT_ARG(command.target));
}

const struct command_syntax python_syntax = {
    .is_interpreter = is_python,
    .label_arguments = label_arguments,
};
