/*
 * Records CPython through a sitecustomize on PYTHONPATH, which every Python that the command
 * starts will load. They all append to one file, the spool.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/mem.h"
#include "record/descendant.h"
#include "record/recorder.h"
#include "record/scratch.h"
#include "record/spool.h"

static const unsigned char sitecustomize_py[] = {
#include "sitecustomize.py.inc"
};

static const unsigned char gcplot_hook_py[] = {
#include "gcplot_hook.py.inc"
};

static const unsigned char gcplot_fallback_py[] = {
#include "gcplot_fallback.py.inc"
};

static const unsigned char probe_so[] = {
#include "probe.so.inc"
};

struct interpreter {
    struct journal_run run;
    int64_t pid;
    uint64_t serial; /* the highest so far */
    int64_t last_start_ns;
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
                 scratch_put(folder, "gcplot_fallback.py", EMBEDDED(gcplot_fallback_py), err) &&
                 scratch_put(folder, "probe.so", EMBEDDED(probe_so), err) &&
                 scratch_put(folder, "settings", text_of(settings), err) &&
                 scratch_put(folder, "spool", text_of(""), err);
    free(settings);
    state->execution = execution;
    state->spool_fd = scratch_open(folder, "spool");
    /* By this lock, hooks/spool_writer.c knows that its lines are still wanted. */
    fcntl(state->spool_fd, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_whence = SEEK_SET});
    /* An empty entry would stand for the current folder. */
    const char *path = getenv("PYTHONPATH");
    execution->variable =
        string_printf("PYTHONPATH=%s%s%s", folder, path && *path ? ":" : "", path ? path : "");
    return ready;
}

static struct interpreter begin_run(const struct execution *execution,
                                    const struct spool_line *line)
{
    /* A fork by C code, or before Python 3.7, goes unnoticed until the child collects. */
    bool is_announced = line->kind == SPOOL_BEGIN;
    int64_t latest_ns = line->kind == SPOOL_GC ? line->collection.start_ns : line->time_ns;
    int64_t busy_since_ns = latest_ns - line->cpu_ns;
    int64_t begin_ns = descendant_begin_ns(line->pid, busy_since_ns);
    struct text label = is_announced ? line->text : text_of("forked process");
    if (line->pid == execution->child.pid)
        label = text_of(execution->command_line);
    if (line->pid == execution->child.pid || begin_ns < execution->child.begin_ns)
        begin_ns = execution->child.begin_ns;
    /* What a script did before it became Python would dilute the GC share. */
    if (line->is_successor && begin_ns < busy_since_ns)
        begin_ns = busy_since_ns;
    struct journal_run run = journal_begin_run(execution->journal, RUNTIME_CPYTHON, line->pid,
                                               label, begin_ns < latest_ns ? begin_ns : latest_ns);
    journal_describe_run(execution->journal, run, &(struct run){.without_exit = true});
    return (struct interpreter){.run = run,
                                .pid = line->pid,
                                .serial = line->serial,
                                .seen_ns = line->time_ns,
                                .gone_ns = TIME_NONE};
}

static struct interpreter *interpreter_of(struct state *state, const struct spool_line *line)
{
    size_t known = state->pids.count;
    uint32_t number =
        intern_add(&state->pids, (struct text){(const char *)&line->pid, sizeof line->pid});
    state->interpreters = mem_grow(state->interpreters, &state->capacity, state->pids.count,
                                   sizeof *state->interpreters);
    struct interpreter *interpreter = &state->interpreters[number];
    /* Beginning again before it has ended is exec, or a subinterpreter: the same process. */
    if (number == known || (line->kind == SPOOL_BEGIN && interpreter->ended)) {
        *interpreter = begin_run(state->execution, line);
        state->running = mem_grow(state->running, &state->running_capacity,
                                  state->running_count + 1, sizeof *state->running);
        state->running[state->running_count++] = number;
    }
    return interpreter;
}

static void note_gap(struct journal *journal, struct interpreter *interpreter, struct text why)
{
    if (interpreter->has_gap)
        return;
    interpreter->has_gap = true;
    journal_describe_run(journal, interpreter->run, &(struct run){.sampled = true});
    journal_warn(journal, interpreter->run, why);
}

static void note_loss(struct journal *journal, struct interpreter *interpreter)
{
    note_gap(journal, interpreter,
             text_of("some collections were lost: the program ran out of descriptors or stack, or "
                     "the temporary folder is full"));
}

/* Takes the mark away, as the pid may come again. */
static bool take_mark_of_loss(const char *folder, int64_t pid)
{
    char *path = string_printf("%s/spool-lost-%" PRId64, folder, pid);
    bool found = unlink(path) == 0;
    free(path);
    return found;
}

static void take_line(struct state *state, const struct spool_line *line)
{
    struct journal *journal = state->execution->journal;
    struct interpreter *interpreter = interpreter_of(state, line);
    const struct collection *collection = &line->collection;
    /* Where the fallback could not note the start, its line repeats the one before. */
    bool is_stale = line->kind == SPOOL_GC && collection->start_ns == interpreter->last_start_ns;
    if (is_stale || line->serial > interpreter->serial + 1)
        note_loss(journal, interpreter);
    if (line->serial > interpreter->serial)
        interpreter->serial = line->serial;
    if (line->time_ns > interpreter->seen_ns)
        interpreter->seen_ns = line->time_ns;
    if (line->kind == SPOOL_GC && !line->finalizing && !is_stale) {
        interpreter->last_start_ns = collection->start_ns;
        journal_add_collection(journal, interpreter->run, collection, interpreter->run.begin_ns);
    } else if (line->kind == SPOOL_EXIT) {
        interpreter->said_exit = true;
        /* In a namespace of its own, its pid meant nothing here and it only seemed to have gone. */
        if (interpreter->ended)
            journal_end_run(journal, interpreter->run, line->time_ns);
    } else if (line->kind == SPOOL_WARN) {
        journal_warn(journal, interpreter->run, line->text);
    } else if (line->kind == SPOOL_GAP) {
        note_gap(journal, interpreter, line->text);
    }
}

static void read_spool(struct state *state)
{
    while (fd_read(state->spool_fd, &state->pending) == FD_READ) {
        struct text rest = buf_text(&state->pending);
        struct spool_line line;
        while (text_contains(rest, "\n")) {
            if (spool_line_parse(eat_field(&rest, '\n'), &line))
                take_line(state, &line);
        }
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
        note_gap(state->execution->journal, interpreter,
                 text_of("it changed to another user, after which collections can be missing"));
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
    size_t descendants = 0;
    for (size_t i = 0; i < state->running_count; i++) {
        struct interpreter *interpreter = &state->interpreters[state->running[i]];
        bool is_child = interpreter->pid == execution->child.pid;
        if (interpreter->gone_ns == TIME_NONE) {
            state->running[kept++] = state->running[i];
            descendants += !is_child || execution->child.end_ns != TIME_NONE;
            continue;
        }
        if (take_mark_of_loss(execution->folder, interpreter->pid))
            note_loss(execution->journal, interpreter);
        /* The end lies between the two, and nearer the first if that is when it began to exit. */
        bool seen_is_nearer = interpreter->said_exit && !is_child;
        journal_end_run(execution->journal, interpreter->run,
                        seen_is_nearer ? interpreter->seen_ns : interpreter->gone_ns);
        interpreter->ended = true;
    }
    state->running_count = kept;
    return descendants;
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
