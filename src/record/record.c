#include "record/record.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/mem.h"
#include "record/recorder.h"
#include "record/scratch.h"

/* Helpers such as multiprocessing's resource tracker end just after their parent does. */
#define LINGER_NS NS_PER_S

enum { IDLE_TICK_MS = 40, TICK_MS = 10, DESCENDANTS_PER_MS = 4, TICK_MS_MAX = 250 };

static const struct recorder *const recorders[] = {&julia_recorder, &ghc_recorder,
                                                   &python_recorder};

/* What all executions share. */
struct recording {
    const struct recorder *recorder;
    struct execution model;
    struct journal journal;
    struct signals signals;
};

static bool is_wrapper(const char *word)
{
    static const char *const wrappers[] = {"env",    "ionice", "nice",    "nohup",
                                           "stdbuf", "time",   "taskset", "timeout"};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (strcmp(path_base(word), wrappers[i]) == 0)
            return true;
    }
    return false;
}

/* The first word that is a program but no wrapper. Swaps the first word's path for its own. */
static char *find_subject(char *const *command, char *path, size_t *subject)
{
    for (size_t i = 1; command[i] && is_wrapper(command[*subject]); i++) {
        char *next = program_find(command[i]);
        if (next) {
            free(path);
            path = next;
            *subject = i;
        }
    }
    return path;
}

static bool choose_recorder(struct recording *recording, struct error *err)
{
    const struct execution *model = &recording->model;
    const struct record_options *options = model->options;
    for (size_t i = 0; i < COUNT_OF(recorders) && !recording->recorder; i++) {
        const struct recorder *each = recorders[i];
        if (options->has_runtime
                ? each->runtime == options->runtime
                : !each->recognises ||
                      each->recognises(options->command[model->subject], model->subject_path))
            recording->recorder = each;
    }
    if (!recording->recorder) {
        return fail(err, "record takes --runtime cpython, ghc or julia; for %s, %s",
                    runtime_info(options->runtime)->title,
                    runtime_info(options->runtime)->timeline_hint);
    }
    if (options->gc_threshold && recording->recorder->runtime != RUNTIME_CPYTHON) {
        return fail(err, "--gc-threshold is for Python, and this is a %s program",
                    runtime_info(recording->recorder->runtime)->title);
    }
    return true;
}

static bool check_threshold(const char *threshold, struct error *err)
{
    enum { THRESHOLDS_MAX = 3 };
    struct text rest = text_of(threshold);
    uint64_t value = 0;
    for (int i = 0; i < THRESHOLDS_MAX && eat_u64(&rest, &value) && value <= INT32_MAX; i++) {
        if (rest.len == 0)
            return true;
        if (!eat_char(&rest, ','))
            break;
    }
    return fail(err, "--gc-threshold: expected one to three numbers, such as 50000,20,20, found %s",
                excerpt(text_of(threshold)).text);
}

/* A descendant's end is only known to within a tick, but each tick looks at every descendant. */
static int tick_ms(size_t running, const struct tap *tap)
{
    if (running == 0 && tap->pending.len == 0)
        return IDLE_TICK_MS;
    return (int)size_min(TICK_MS + running / DESCENDANTS_PER_MS, TICK_MS_MAX);
}

/* tap->fd is NO_FD where there is no tap. */
static void attend(struct recording *recording, struct execution *execution, void *state,
                   struct tap *tap)
{
    struct child *child = &execution->child;
    for (;;) {
        child_check(child, &recording->signals);
        tap_serve(tap);
        size_t running = recording->recorder->collect(state);
        journal_flush(&recording->journal);
        if (child->end_ns != TIME_NONE &&
            ((running == 0 && tap->fd == NO_FD) || monotonic_ns() - child->end_ns > LINGER_NS))
            return;
        struct pollfd fds[] = {{.fd = recording->signals.wake_fd, .events = POLLIN},
                               {.fd = tap->fd, .events = POLLIN}};
        poll(fds, COUNT_OF(fds), tick_ms(running, tap));
    }
}

static bool run_prepared(struct recording *recording, struct execution *execution, void *state,
                         struct error *err)
{
    struct tap tap = {.fd = NO_FD, .child_fd = NO_FD};
    if (execution->sieve.take_line && !tap_open(&tap, execution->sieve, err))
        return false;
    char **arguments = mem_zeroed(execution->arguments.count + 1, sizeof *arguments);
    memcpy(arguments, execution->arguments.items, execution->arguments.count * sizeof *arguments);
    bool started = child_start(&execution->child, &recording->signals, arguments,
                               execution->variable, tap.child_fd, err);
    free(arguments);
    fd_close(&tap.child_fd);
    if (started)
        attend(recording, execution, state, &tap);
    tap_close(&tap);
    return started;
}

/* A later reader of the file must not take a run that failed, or was killed, for a usual one. */
static void note_bad_end(struct journal *journal, const struct child *child)
{
    int signal = child->signal;
    char *warning =
        signal ? string_printf("the command was ended by signal %d (%s)", signal, strsignal(signal))
               : string_printf("the command ended with status %d", child->status);
    struct journal_run run = {.number = journal->first_run};
    journal_warn(journal, run, text_of(warning));
    /* Ctrl-C is how the recording of a server is meant to end. */
    if (signal && signal != SIGINT)
        journal_describe_run(journal, run, &(struct run){.cut_off = true});
    free(warning);
}

/* False if it yielded no run. */
static bool execute(struct recording *recording, struct child *child, struct error *err)
{
    const struct recorder *recorder = recording->recorder;
    struct journal *journal = &recording->journal;
    struct execution execution = recording->model;
    execution.folder = scratch_create(err);
    if (!execution.folder)
        return false;
    for (char *const *word = execution.options->command; *word; word++)
        strings_push(&execution.arguments, mem_string(*word));
    journal_begin_execution(journal, execution.command_line, execution.options->gc_threshold);
    void *state = mem_zeroed(1, recorder->state_size);
    bool ran = recorder->prepare(state, &execution, err) &&
               run_prepared(recording, &execution, state, err);
    recorder->finish(state);
    *child = execution.child;
    if (child->status && journal->run_count > journal->first_run)
        note_bad_end(journal, child);
    journal_end_execution(journal, child->status);

    free(state);
    free(execution.variable);
    strings_free(&execution.arguments);
    scratch_destroy(execution.folder);
    return ran && (journal->run_count > journal->first_run ||
                   fail(err, "nothing was recorded: %s", execution.why_nothing.message));
}

static void execute_all(struct recording *recording, int *command_status, struct error *err)
{
    size_t wanted = size_max(recording->model.options->repeat, 1);
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    struct error problem = {""};
    size_t done = 0;
    for (bool again = true; again;) {
        struct child child = {0};
        done += execute(recording, &child, &problem);
        if (*command_status == 0)
            *command_status = child.status;
        again = done < wanted && !failed(&problem) && !child.signal && !signals_stop_request() &&
                !recording->journal.write_errno;
        /* Repeats are only alike if each reads the same input. */
        if (again && input_start >= 0)
            lseek(STDIN_FILENO, input_start, SEEK_SET);
    }
    if (done == 0) {
        fail(err, "%s", problem.message);
    } else if (done < wanted) {
        strings_push(recording->model.warnings,
                     string_printf("only %zu of the %zu executions were recorded%s%s", done, wanted,
                                   failed(&problem) ? "; then " : "", problem.message));
    }
}

static char *join_words(char *const *words)
{
    struct buf line = {0};
    for (; *words; words++) {
        buf_separate(&line, " ");
        buf_puts(&line, *words);
    }
    return buf_take(&line);
}

bool record_command(const struct record_options *options, int *command_status,
                    struct strings *warnings, struct error *err)
{
    *command_status = 0;
    if (options->gc_threshold && !check_threshold(options->gc_threshold, err))
        return false;
    char *path = program_find(options->command[0]);
    if (!path) {
        *command_status = program_refuse(options->command[0], errno, err);
        return false;
    }
    struct recording recording = {.model = {.options = options, .warnings = warnings}};
    char *command_line = join_words(options->command);
    path = find_subject(options->command, path, &recording.model.subject);
    recording.model.subject_path = path;
    recording.model.command_line = command_line;
    recording.model.journal = &recording.journal;
    if (choose_recorder(&recording, err) && signals_catch(&recording.signals, err)) {
        if (journal_open(&recording.journal, options->save_path, options->name, err)) {
            execute_all(&recording, command_status, err);
            journal_close(&recording.journal, err);
        }
        signals_release(&recording.signals);
    }
    free(command_line);
    free(path);
    return !failed(err);
}
