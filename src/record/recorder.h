/* What it takes to record one runtime, and the execution of the command that it works on. */
#ifndef GCPLOT_RECORD_RECORDER_H
#define GCPLOT_RECORD_RECORDER_H

#include "record/child.h"
#include "record/journal.h"
#include "record/record.h"
#include "record/tap.h"

struct execution {
    const struct record_options *options;
    const char *command_line; /* for labels */
    size_t subject;           /* the word that names the program, past wrappers such as env */
    const char *subject_path;
    struct journal *journal;
    char *folder; /* private, and removed afterwards */

    /* Set by prepare. */
    struct strings arguments; /* start as the command's own */
    char *variable;           /* "NAME=value" for the environment; or NULL */
    struct sieve sieve;       /* if it has take_line, the command's stderr goes through it */

    struct child child;
    struct strings *warnings;
    struct error why_nothing; /* shown should the execution yield no run */
};

struct recorder {
    enum runtime runtime;
    size_t state_size; /* the state starts zeroed, and lasts for one execution */

    /* NULL for the recorder that is harmless to any program. */
    bool (*recognises)(const char *word, const char *path);

    bool (*prepare)(void *state, struct execution *execution, struct error *err);

    /* Comes every few milliseconds. Returns how many descendants are known to be running. */
    size_t (*collect)(void *state);

    /* Saves the rest and frees what the state holds. Follows prepare, whatever came of that. */
    void (*finish)(void *state);
};

extern const struct recorder python_recorder;
extern const struct recorder ghc_recorder;
extern const struct recorder julia_recorder;

/* The text of an array that the build has filled from a file in hooks/. */
#define EMBEDDED(array) ((struct text){(const char *)(array), sizeof(array)})

/* What follows the last slash. */
static inline const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
