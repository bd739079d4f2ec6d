/*
 * Labels for command lines, which hold secrets. A label keeps the program, its script or module,
 * and the runtime's own GC flags. Words are passed as one text, with a NUL after each.
 */
#ifndef GCPLOT_PARSERS_COMMAND_LINE_H
#define GCPLOT_PARSERS_COMMAND_LINE_H

#include "model/run.h"

/* Ends the label of a process that is a copy of another. */
#define FORKED_SUFFIX " (forked)"

/* How one runtime's command lines read. */
struct command_syntax {
    /* For a runtime with an interpreter: its name, and what to keep of the words after it. */
    bool (*is_interpreter)(struct text path);
    void (*label_arguments)(struct buf *label, struct text arguments);

    /* For one that is linked into any program: the word before its flags, and what to keep. */
    const char *flag_marker;
    void (*label_flags)(struct buf *label, struct text arguments, bool keeps_arguments);
};

/* What may be shown of the command, or with keeps_arguments all of it. The caller frees it. */
char *command_label(struct text words, bool keeps_arguments);

/* Appends the words of a command as a shell would split it: at blanks, and without its quoting. */
void command_split(struct text command, struct buf *words);

/* The label of a command whose words were joined by blanks. The caller frees it. */
char *command_label_of_line(struct text command);

/* Whether a label is a command with arguments, as opposed to a name. */
bool is_command_line(struct text label);

/* For a stored label that may be a whole command line, or else a name, which stays as it is. */
void drop_arguments_from_label(struct run *run);

/* Whether the word names a program that only starts the one after it, such as env or timeout. */
bool is_wrapper(struct text word);

/* What follows the last slash. */
struct text program_name(struct text path);

#endif
