/* Python's command line. Words are passed as one text, with a NUL after each. */
#ifndef GCPLOT_PARSERS_CPYTHON_COMMAND_H
#define GCPLOT_PARSERS_CPYTHON_COMMAND_H

#include "parsers/command_line.h"

/* Whether the path is an interpreter's, such as python or python3.14t. */
bool is_python(struct text path);

struct python_command {
    char mode;          /* 'c' for inline code, 'm' for a module, or else NUL */
    struct text target; /* the script or the module; may be empty */
    char isolation;     /* the first of 'I', 'E' and 'S' that is given, or NUL */
    bool only_informs;  /* it prints the version or the help, and runs nothing */
};

/* arguments are the words after the interpreter. */
struct python_command python_command_parse(struct text arguments);

extern const struct command_syntax python_syntax;

#endif
