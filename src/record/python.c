/*
 * Records CPython through a sitecustomize on PYTHONPATH, which every Python that the command
 * starts will load. They all append to one file, whose lines hooks/gcplot_hook.py describes.
 */
#include <stdlib.h>

#include "base/mem.h"
#include "record/descendant.h"
#include "record/descriptor.h"
#include "record/recorder.h"
#include "record/scratch.h"

static const unsigned char sitecustomize_py[] = {
#include "sitecustomize.py.inc"
};

static const unsigned char gcplot_hook_py[] = {
#include "gcplot_hook.py.inc"
};

struct interpreter {
    struct journal_run run;
    int64_t pid;
    int64_t seen_ns; /* when it was last known to be running */
    int64_t gone_ns; /* when it was found to have ended, or TIME_NONE */
    bool said_exit;
    bool ended; /* in the journal */
    bool has_gap;
};

struct state {
    struct execution *execution;
    int spool_fd;
    struct buf pending;
    struct intern pids;
    struct interpreter *interpreters; /* by number in pids: the latest to have had that pid */
    size_t capacity;
    uint32_t *running; /* numbers in pids */
    size_t running_count;
    size_t running_capacity;
};

static bool prepare(void *opaque, struct execution *execution, struct error *err)
{
    struct state *state = opaque;
    const struct record_options *options = execution->options;
    const char *folder = execution->folder;
    char *settings = string_printf("%d %s", !options->without_object_counts,
                                   options->gc_threshold ? options->gc_threshold : "");
    for (char *comma = settings; (comma = strchr(comma, ','));)
        *comma = ' ';
    bool ready = scratch_put(folder, "sitecustomize.py", EMBEDDED(sitecustomize_py), err) &&
                 scratch_put(folder, "gcplot_hook.py", EMBEDDED(gcplot_hook_py), err) &&
                 scratch_put(folder, "settings", text_of(settings), err) &&
                 scratch_put(folder, "spool", text_of(""), err);
    free(settings);
    state->execution = execution;
    state->spool_fd = scratch_open(folder, "spool");
    /* An empty entry would stand for the current folder. */
    const char *path = getenv("PYTHONPATH");
    execution->variable =
        string_printf("PYTHONPATH=%s%s%s", folder, path && *path ? ":" : "", path ? path : "");
    return ready;
}

static bool eat_time(struct text *cursor, int64_t *time_ns)
{
    uint64_t ns = 0;
    bool found = eat_char(cursor, ' ') && eat_scaled(cursor, 9, &ns) && ns <= VALUE_MAX;
    *time_ns = (int64_t)ns;
    return found;
}

static void begin(struct state *state, struct text pid_text, int64_t pid, struct text rest)
{
    const struct execution *execution = state->execution;
    int64_t time_ns = 0;
    int64_t cpu_ns = 0;
    if (!eat_time(&rest, &time_ns) || !eat_time(&rest, &cpu_ns))
        return;
    size_t known = state->pids.count;
    uint32_t number = intern_add(&state->pids, pid_text);
    state->interpreters = mem_grow(state->interpreters, &state->capacity, state->pids.count,
                                   sizeof *state->interpreters);
    struct interpreter *interpreter = &state->interpreters[number];
    /* After exec, or in a subinterpreter, it is still the same process. */
    if (number < known && !interpreter->ended)
        return;

    bool is_child = pid == execution->child.pid;
    int64_t begin_ns = descendant_begin_ns(pid, time_ns - cpu_ns);
    if (is_child || begin_ns < execution->child.begin_ns)
        begin_ns = execution->child.begin_ns;
    struct text label = is_child ? text_of(execution->command_line) : text_trim(rest);
    *interpreter = (struct interpreter){
        .run = journal_begin_run(execution->journal, RUNTIME_CPYTHON, pid, label,
                                 begin_ns < time_ns ? begin_ns : time_ns),
        .pid = pid,
        .seen_ns = time_ns,
        .gone_ns = TIME_NONE,
    };
    journal_describe_run(execution->journal, interpreter->run, &(struct run){.without_exit = true});
    state->running = mem_grow(state->running, &state->running_capacity, state->running_count + 1,
                              sizeof *state->running);
    state->running[state->running_count++] = number;
}

static void note_gap(struct state *state, struct interpreter *interpreter, struct text why)
{
    if (interpreter->has_gap)
        return;
    interpreter->has_gap = true;
    journal_describe_run(state->execution->journal, interpreter->run,
                         &(struct run){.sampled = true});
    journal_warn(state->execution->journal, interpreter->run, why);
}

static bool eat_collection(struct text *cursor, struct collection *collection)
{
    static const enum quantity counts[] = {Q_EXAMINED, Q_COLLECTED, Q_UNCOLLECTABLE, Q_HEAP};
    uint64_t value = 0;
    int64_t pause_ns = 0;
    if (!eat_char(cursor, ' ') || !eat_u64(cursor, &value) || value >= GENERATIONS_MAX)
        return false;
    *collection = collection_of((int)value);
    if (!eat_time(cursor, &collection->start_ns) || !eat_time(cursor, &pause_ns))
        return false;
    collection_set(collection, Q_PAUSE, (uint64_t)pause_ns);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (eat(cursor, " -"))
            continue;
        if (!eat_char(cursor, ' ') || !eat_u64(cursor, &value))
            return false;
        collection_set(collection, counts[i], value);
    }
    return cursor->len == 0;
}

static void read_line(struct state *state, struct text line)
{
    struct journal *journal = state->execution->journal;
    struct text kind = eat_field(&line, ' ');
    struct text pid_text = line;
    uint64_t pid = 0;
    uint32_t number = 0;
    if (!eat_u64(&line, &pid) || pid == 0 || pid > INT32_MAX)
        return;
    pid_text.len -= line.len;
    if (text_equals(kind, "begin"))
        begin(state, pid_text, (int64_t)pid, line);
    if (!intern_find(&state->pids, pid_text, &number))
        return;
    struct interpreter *interpreter = &state->interpreters[number];
    struct collection collection;
    int64_t time_ns = 0;
    if (text_equals(kind, "gc") && eat_collection(&line, &collection)) {
        journal_add_collection(journal, interpreter->run, &collection, interpreter->run.begin_ns);
    } else if (text_equals(kind, "exit") && eat_time(&line, &time_ns)) {
        interpreter->said_exit = true;
        interpreter->seen_ns = time_ns > interpreter->seen_ns ? time_ns : interpreter->seen_ns;
        /* In a namespace of its own, its pid meant nothing here and it only seemed to have gone. */
        if (interpreter->ended)
            journal_end_run(journal, interpreter->run, time_ns);
    } else if (text_equals(kind, "warn")) {
        journal_warn(journal, interpreter->run, text_trim(line));
    } else if (text_equals(kind, "gap")) {
        note_gap(state, interpreter, text_trim(line));
    } else if (!text_equals(kind, "begin")) {
        note_gap(state, interpreter,
                 text_of("a collection was lost; is the temporary folder full?"));
    }
}

static void read_spool(struct state *state)
{
    while (fd_read(state->spool_fd, &state->pending) == FD_READ) {
        struct text rest = buf_text(&state->pending);
        for (struct text line; eat_whole_line(&rest, &line);)
            read_line(state, line);
        buf_keep_rest(&state->pending, rest);
    }
}

static void look_at(struct state *state, struct interpreter *interpreter)
{
    const struct child *child = &state->execution->child;
    int64_t now_ns = monotonic_ns();
    if (interpreter->pid == child->pid)
        interpreter->gone_ns = child->end_ns;
    else if (descendant_is_running(interpreter->pid))
        interpreter->seen_ns = now_ns;
    else
        interpreter->gone_ns = now_ns;
    if (descendant_changed_user(interpreter->pid)) {
        note_gap(state, interpreter,
                 text_of("it changed to another user, and could not be recorded from then on"));
    }
}

/* Looks before reading, so that a process's last lines come before its end. */
static size_t collect(void *opaque)
{
    struct state *state = opaque;
    const struct execution *execution = state->execution;
    for (size_t i = 0; i < state->running_count; i++)
        look_at(state, &state->interpreters[state->running[i]]);
    read_spool(state);
    size_t kept = 0;
    for (size_t i = 0; i < state->running_count; i++) {
        struct interpreter *interpreter = &state->interpreters[state->running[i]];
        if (interpreter->gone_ns == TIME_NONE) {
            state->running[kept++] = state->running[i];
            continue;
        }
        /* The end lies between the two, and nearer the first if that is when it began to exit. */
        bool seen_is_nearer = interpreter->said_exit && interpreter->pid != execution->child.pid;
        journal_end_run(execution->journal, interpreter->run,
                        seen_is_nearer ? interpreter->seen_ns : interpreter->gone_ns);
        interpreter->ended = true;
    }
    return state->running_count = kept;
}

static bool is_plain_switch(char c)
{
    return c != '\0' && strchr("bBdiOPqRsuvx", c);
}

/* Which of -I, -E and -S is among the interpreter's leading switches, or NUL. */
static char isolating_switch(char *const *words)
{
    for (; *words && **words == '-'; words++) {
        struct text letters = text_of(*words + 1);
        eat_while(&letters, is_plain_switch);
        if (letters.len && strchr("IES", letters.ptr[0]))
            return letters.ptr[0];
        if (letters.len && strchr("cm", letters.ptr[0]))
            break;
        if (letters.len == 1 && words[1])
            words++;
    }
    return '\0';
}

static void explain_nothing(struct execution *execution)
{
    char *const *words = execution->options->command + execution->subject;
    char letter = isolating_switch(words + 1);
    if (letter && text_starts(text_of(path_base(*words)), "python")) {
        fail(&execution->why_nothing,
             "python -%c does not load a sitecustomize from PYTHONPATH, which is how gcplot gets "
             "in; run it without -%c",
             letter, letter);
    }
    fail(
        &execution->why_nothing,
        "no CPython 3.6 or later loaded gcplot's hook. It is skipped by python -I, -E and -S, also "
        "in a #! line, and lost if PYTHONPATH is replaced. If the command starts a Haskell "
        "program, add --runtime ghc; for Julia, record julia itself");
}

static void finish(void *opaque)
{
    struct state *state = opaque;
    for (size_t i = 0; i < state->running_count; i++)
        journal_abandon_run(state->execution->journal, state->interpreters[state->running[i]].run);
    explain_nothing(state->execution);
    fd_close(&state->spool_fd);
    buf_free(&state->pending);
    intern_free(&state->pids);
    free(state->interpreters);
    free(state->running);
}

const struct recorder python_recorder = {
    .runtime = RUNTIME_CPYTHON,
    .state_size = sizeof(struct state),
    .prepare = prepare,
    .collect = collect,
    .finish = finish,
};
