#include "record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/mem.h"

extern char **environ;

enum signal_role {
    ROLE_KEY,    /* asks to stop; the terminal sends it to the child as well */
    ROLE_STOP,   /* asks to stop */
    ROLE_NOTICE, /* means whatever the child takes it to mean */
    ROLE_OWN,    /* is about gcplot itself */
};

static const struct {
    int number;
    enum signal_role role;
} caught[SIGNALS_CAUGHT] = {
    {SIGINT, ROLE_KEY},  {SIGQUIT, ROLE_KEY},    {SIGTERM, ROLE_STOP},
    {SIGHUP, ROLE_STOP}, {SIGUSR1, ROLE_NOTICE}, {SIGUSR2, ROLE_NOTICE},
    {SIGCHLD, ROLE_OWN}, {SIGPIPE, ROLE_OWN},    {SIGXFSZ, ROLE_OWN},
};

static volatile sig_atomic_t running_pid;
static volatile sig_atomic_t wake_write_fd;
static volatile sig_atomic_t stop_request;

static bool is_executable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name)
{
    if (strchr(name, '/'))
        return is_executable(name) ? mem_string(name) : NULL;
    const char *search = getenv("PATH");
    struct text folders = text_of(search ? search : "/usr/local/bin:/usr/bin:/bin");
    int reason = ENOENT;
    for (bool more = *name; more;) {
        more = text_contains(folders, ":");
        struct text folder = eat_field(&folders, ':');
        char *path = string_printf("%.*s%s/%s", TEXT_ARG(folder), folder.len ? "" : ".", name);
        if (is_executable(path))
            return path;
        if (errno == EACCES && access(path, F_OK) == 0)
            reason = EACCES;
        free(path);
    }
    errno = reason;
    return NULL;
}

int program_refuse(const char *name, int number, struct error *err)
{
    bool is_missing = number == ENOENT || number == ENOTDIR;
    fail(err, "cannot run %s: %s%s", excerpt(text_of(name)).text,
         is_missing ? "the program, or its interpreter, was not found" : strerror(number),
         number == ENOEXEC ? "; a script needs a #! line" : "");
    return is_missing ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    enum signal_role role = ROLE_OWN;
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++) {
        if (caught[i].number == number)
            role = caught[i].role;
    }
    bool from_process = info->si_code == SI_USER || info->si_code == SI_QUEUE;
    bool child_has_it = from_process ? info->si_pid == running_pid : role == ROLE_KEY;
    if (role != ROLE_OWN && running_pid > 0 && !child_has_it)
        kill(running_pid, number);
    if (role == ROLE_KEY || role == ROLE_STOP)
        stop_request = number;
    /* A full pipe is awake already. */
    (void)!write(wake_write_fd, "", 1);
    errno = saved_errno;
}

bool signals_catch(struct signals *signals, struct error *err)
{
    int ends[2];
    if (pipe(ends) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
    }
    signals->wake_fd = ends[0];
    wake_write_fd = ends[1];
    stop_request = 0;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++) {
        sigaction(caught[i].number, NULL, &signals->previous[i]);
        /* What nohup ignores, the child must ignore too. */
        if (signals->previous[i].sa_handler != SIG_IGN || caught[i].role == ROLE_OWN)
            sigaction(caught[i].number, &action, NULL);
    }
    /* Were it left blocked, the child's end would only be seen at the next tick. */
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_UNBLOCK, &child_ended, &signals->inherited_mask);
    return true;
}

void signals_release(struct signals *signals)
{
    sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++)
        sigaction(caught[i].number, &signals->previous[i], NULL);
    close(wake_write_fd);
    fd_close(&signals->wake_fd);
}

int signals_stop_request(void)
{
    return stop_request;
}

static char **environment_with(char *variable)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **list = mem_zeroed(count + 2, sizeof *list);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!variable || strncmp(environ[i], variable, strcspn(variable, "=") + 1) != 0)
            list[kept++] = environ[i];
    }
    list[kept] = variable;
    return list;
}

/* Returns 0 or an errno. Signals wait meanwhile, until there is a pid to pass them to. */
static int spawn(pid_t *pid, const char *path, char *const *arguments, char *const *environment,
                 int stderr_fd, const sigset_t *mask)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0 ||
        (stderr_fd != NO_FD &&
         posix_spawn_file_actions_adddup2(&actions, stderr_fd, STDERR_FILENO) != 0))
        mem_exhausted();
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int number = posix_spawn(pid, path, &actions, &attributes, arguments, environment);
    running_pid = number ? 0 : *pid;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return number;
}

bool child_start(struct child *child, const struct signals *signals, char *const *arguments,
                 char *variable, int stderr_fd, struct error *err)
{
    char **environment = environment_with(variable);
    *child = (struct child){.begin_ns = monotonic_ns(), .end_ns = TIME_NONE};
    char *path = program_find(arguments[0]);
    int number =
        path ? spawn(&child->pid, path, arguments, environment, stderr_fd, &signals->inherited_mask)
             : errno;
    free(path);
    free(environment);
    if (number)
        child->status = program_refuse(arguments[0], number, err);
    return number == 0;
}

void child_check(struct child *child, const struct signals *signals)
{
    char wakes[64];
    while (read(signals->wake_fd, wakes, sizeof wakes) > 0)
        continue;
    /* Not reaped yet, so that the handler cannot signal a pid that is someone else's by then. */
    siginfo_t info = {0};
    if (child->end_ns != TIME_NONE ||
        waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        info.si_pid == 0)
        return;
    child->end_ns = monotonic_ns();
    running_pid = 0;
    waitpid(child->pid, NULL, 0);
    child->signal = info.si_code == CLD_EXITED ? 0 : info.si_status;
    child->status = child->signal ? STATUS_SIGNALLED + child->signal : info.si_status;
}
