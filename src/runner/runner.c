#include "runner/runner.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/mem.h"
#include "runner/recorder.h"
#include "runner/scratch.h"

/* Helpers such as multiprocessing's resource tracker end just after their parent does. */
#define LINGER_NS NS_PER_S

enum { LOOK_MS = 5, LOOK_MS_MAX = 250, REST_PER_LOOK = 20, SAVE_MS = 40 };

static const struct recorder *const recorders[] = {&julia_recorder, &ghc_recorder,
                                                   &python_recorder};

/* What all executions share. */
struct recording {
    const struct recorder *recorder;
    struct launch model;
    struct recording_writer writer;
    struct signals signals;
};

/* The first word that is a program but no wrapper. Swaps the first word's path for its own. */
static char *find_subject(char *const *command, char *path, size_t *subject)
{
    for (size_t i = 1; command[i] && is_wrapper(text_of(command[*subject])); i++) {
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
    const struct launch *model = &recording->model;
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

/* One execution under way. */
struct attendance {
    const struct recorder *recorder;
    struct launch *launch;
    void *state;
    int64_t next_look_ns;
};

static void check_program(void *context, const struct descendant *process, struct text words)
{
    const struct attendance *attendance = context;
    struct launch *launch = attendance->launch;
    const char *why = NULL;
    if (attendance->recorder->may_miss(attendance->state, process->pid, words, &why))
        misses_suspect(&launch->misses, process,
                       command_label(words, launch->options->keeps_arguments), why);
}

/* The more processes there are to look at, the less often, so that looking takes little of a core.
 */
static void look_when_due(struct attendance *attendance)
{
    int64_t began_ns = monotonic_ns();
    if (began_ns < attendance->next_look_ns)
        return;
    descendants_look(&attendance->launch->descendants, check_program, attendance);
    int64_t rest_ms = (monotonic_ns() - began_ns) * REST_PER_LOOK / NS_PER_MS;
    attendance->next_look_ns = began_ns + (rest_ms < LOOK_MS       ? LOOK_MS
                                           : rest_ms < LOOK_MS_MAX ? rest_ms
                                                                   : LOOK_MS_MAX) *
                                              NS_PER_MS;
}

/* relay->fd is NO_FD where there is no relay. */
static void attend(struct recording *recording, struct launch *launch, void *state,
                   struct stderr_relay *relay)
{
    struct attendance attendance = {recording->recorder, launch, state, 0};
    struct child *child = &launch->child;
    descendants_add(&launch->descendants, child->pid);
    for (int64_t next_save_ns = 0;;) {
        child_check(child, &recording->signals);
        relay_serve(relay);
        look_when_due(&attendance);
        bool has_ended = child->end_ns != TIME_NONE;
        /* A descendant's end is only known as exactly as it is looked for. */
        if (has_ended || launch->descendants.count > 1 || monotonic_ns() >= next_save_ns) {
            size_t running = recording->recorder->collect(state);
            recording_flush(&recording->writer);
            next_save_ns = monotonic_ns() + SAVE_MS * NS_PER_MS;
            if (has_ended && ((running == 0 && relay->fd == NO_FD) ||
                              monotonic_ns() - child->end_ns > LINGER_NS))
                return;
        }
        struct pollfd fds[] = {{.fd = recording->signals.wake_fd, .events = POLLIN},
                               {.fd = relay->fd, .events = POLLIN}};
        poll(fds, COUNT_OF(fds),
             int_max((int)((attendance.next_look_ns - monotonic_ns()) / NS_PER_MS) + 1, 1));
    }
}

static bool run_prepared(struct recording *recording, struct launch *launch, void *state,
                         struct error *err)
{
    struct stderr_relay relay = {.fd = NO_FD, .child_fd = NO_FD};
    if (launch->filter.take_line && !relay_open(&relay, launch->filter, err))
        return false;
    char **arguments = mem_zeroed(launch->arguments.count + 1, sizeof *arguments);
    memcpy(arguments, launch->arguments.items, launch->arguments.count * sizeof *arguments);
    fstat(relay.child_fd, &launch->stderr_file);
    descendants_begin(&launch->descendants);
    bool started = child_start(&launch->child, &recording->signals, arguments, launch->variable,
                               relay.child_fd, err);
    free(arguments);
    fd_close(&relay.child_fd);
    if (started)
        attend(recording, launch, state, &relay);
    relay_close(&relay);
    return started;
}

/* A later reader of the file must not take a run that failed, or was killed, for a usual one. */
static void note_bad_end(struct recording_writer *writer, const struct child *child)
{
    int signal = child->signal;
    char *warning =
        signal ? string_printf("the command was ended by signal %d (%s)", signal, strsignal(signal))
               : string_printf("the command ended with status %d", child->status);
    struct saved_run run = {.number = writer->first_run};
    recording_warn(writer, run, text_of(warning));
    /* Ctrl-C is how the recording of a server is meant to end. */
    if (signal && signal != SIGINT)
        recording_describe_run(writer, run, &(struct run){.cut_off = true});
    free(warning);
}

static void save_end(struct launch *launch, enum runtime runtime)
{
    struct recording_writer *writer = launch->writer;
    const struct child *child = &launch->child;
    struct execution execution = execution_unknown();
    execution.status = child->status;
    if (writer->run_count > writer->first_run) {
        misses_save(&launch->misses, &launch->descendants, runtime, writer);
        struct usage usage = accounts_close(&launch->accounts, writer, child->usage);
        execution.wall_s = (double)(child->end_ns - child->begin_ns) / 1e9;
        execution.cpu_s = usage.cpu_s;
        execution.peak_rss_bytes = usage.peak_bytes;
        if (child->status)
            note_bad_end(writer, child);
    }
    recording_end_execution(writer, &execution);
}

/* False if it yielded no run. */
static bool execute(struct recording *recording, struct child *child, struct error *err)
{
    const struct recorder *recorder = recording->recorder;
    struct recording_writer *writer = &recording->writer;
    struct launch launch = recording->model;
    launch.lent_fd = NO_FD;
    launch.folder = scratch_create(err);
    if (!launch.folder)
        return false;
    for (char *const *word = launch.options->command; *word; word++)
        strings_push(&launch.arguments, mem_string(*word));
    recording_begin_execution(writer, launch.label, launch.options->gc_threshold);
    void *state = mem_zeroed(1, recorder->state_size);
    bool ran =
        recorder->prepare(state, &launch, err) && run_prepared(recording, &launch, state, err);
    recorder->finish(state);
    *child = launch.child;
    save_end(&launch, recorder->runtime);

    descendants_free(&launch.descendants);
    misses_free(&launch.misses);
    free(state);
    free(launch.variable);
    fd_close(&launch.lent_fd);
    strings_free(&launch.arguments);
    scratch_destroy(launch.folder);
    return ran && (writer->run_count > writer->first_run ||
                   fail(err, "nothing was recorded: %s", launch.why_nothing.message));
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
                !recording->writer.write_errno;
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

/* Wrappers are left out unless all is kept: their arguments could be anything. */
static char *label_of(const struct record_options *options, size_t subject)
{
    struct buf words = {0};
    for (char *const *word = options->command + (options->keeps_arguments ? 0 : subject); *word;
         word++)
        buf_add(&words, (struct text){*word, strlen(*word) + 1});
    char *label = command_label(buf_text(&words), options->keeps_arguments);
    buf_free(&words);
    return label;
}

bool record_command(const struct record_options *options, int *command_status, char **earlier_path,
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
    path = find_subject(options->command, path, &recording.model.subject);
    recording.model.subject_path = path;
    char *label = label_of(options, recording.model.subject);
    recording.model.label = label;
    recording.model.writer = &recording.writer;
    if (choose_recorder(&recording, err) && signals_catch(&recording.signals, err)) {
        if (recording_open(&recording.writer, options->save_path, options->name, err)) {
            execute_all(&recording, command_status, err);
            const struct save_file *file = &recording.writer.file;
            if (file->is_claimed && file->earlier_path)
                *earlier_path = mem_string(file->earlier_path);
            recording_close(&recording.writer, err);
        }
        signals_release(&recording.signals);
    }
    free(label);
    free(path);
    return !failed(err);
}
