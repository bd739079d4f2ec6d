/*
 * The state of reading one file: its processes, their sinks and runs, and what went wrong.
 * This is the input layer's side of sink.h; parsers have no use for it.
 */
#ifndef GCPLOT_PARSERS_INPUT_STATE_H
#define GCPLOT_PARSERS_INPUT_STATE_H

#include "model/dataset.h"
#include "parsers/sink.h"

/* What one family of formats is reading of one process. */
struct channel {
    struct family *family;
    struct run *run; /* owned here until it is listed */
    bool listed;
    bool has_loss;  /* of a run that is not listed yet */
    size_t ordinal; /* which of the family's executions the run belongs to */
    struct channel *next;
};

struct family {
    const char *name;
    size_t *executions; /* by ordinal: the number in the dataset */
    size_t execution_count;
    size_t first_open;     /* ordinals below this have ended */
    bool has_stray_damage; /* on a line that did not say whose it was */
    struct family *next;
};

struct process {
    char *service;
    char *name;
    int64_t pid;
    struct sink *sinks;
    struct channel *channels;
    struct run *notes; /* holds lines chosen with --mark until there is a run for them */
};

static inline bool process_is_named(const struct process *process)
{
    return process->pid != PID_NONE || *process->service || *process->name;
}

struct sink {
    struct input_state *input;
    struct process *process;
    struct channel *channel;
    const struct format *format;
    const struct run *credited; /* the last run to which this format's name was added */
    void *state;
    bool open;
    struct sink *next; /* of the same process */
};

struct input_state {
    const char *source;
    struct dataset *dataset;
    const struct strings *marks; /* lines that hold one of these become marks; or NULL */
    const struct format *only;   /* the one format to look for, or NULL for all */
    bool keeps_arguments;        /* a command line is a label as it stands */
    const bool *stopped;         /* the user has broken off the reading; or NULL */
    size_t first_run;
    uint64_t line_number;
    uint64_t reversed_line_count; /* of a file that is read from its end; else 0 */

    struct intern process_keys;
    struct process **processes;
    size_t process_capacity;
    struct buf key;
    struct family *families;

    uint64_t damage_count;
    bool lacks_lines; /* of any run */
    bool lacks_run;
    struct error damage; /* the first */
    struct error error;
    struct error why_empty;
};

void input_state_init(struct input_state *input, const char *source, struct dataset *dataset);

/* A pid tells processes apart; failing that, name does. Any of the three may be absent. */
struct process *input_state_process(struct input_state *input, struct text service, int64_t pid,
                                    struct text name);

/* NULL if the process has no sink for the format yet. */
struct sink *process_find_sink(const struct process *process, const struct format *format);
struct sink *input_state_sink(struct input_state *input, struct process *process,
                              const struct format *format);

/* A line chosen with --mark. */
void input_state_note(struct input_state *input, struct process *process, const struct line *line);

/* Damage to the file itself. It marks no run. */
PRINTF_LIKE(2) void input_state_damage(struct input_state *input, const char *format, ...);

/* Writes "source:line: message". */
VPRINTF_LIKE(3)
void input_state_describe(const struct input_state *input, struct error *into, const char *format,
                          va_list args);

void input_state_settle(struct input_state *input);

/* Finishes and settles every parser, then frees all but the messages. */
void input_state_close(struct input_state *input);

#endif
