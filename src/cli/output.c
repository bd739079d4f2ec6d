#include "cli/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mem.h"
#include "cli/console.h"

static const char *file_path(const struct options *options)
{
    const char *path = options->output_path;
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool folder_holds(const char *path, const struct stat *file)
{
    DIR *folder = opendir(path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        struct stat status;
        found =
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && is_same_file(file, &status);
    }
    if (folder)
        closedir(folder);
    return found;
}

bool output_spares(const struct options *options, const char *input_path, struct error *err)
{
    const char *path = file_path(options);
    struct stat output;
    struct stat input;
    if (!path)
        return true;
    bool same = strcmp(path, input_path) == 0;
    if (stat(path, &output) == 0 && (strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input)
                                                                  : stat(input_path, &input)) == 0)
        same = S_ISDIR(input.st_mode) ? folder_holds(input_path, &output)
                                      : is_same_file(&output, &input);
    return !same || fail(err, "%s: is an input, and would be lost; give -o another name", path);
}

/* Cuts what a failed write added off the end of a file, unless someone else has written since. */
static void take_back(int fd, off_t size_before, size_t written)
{
    int reason = errno;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size == size_before + (off_t)written && ftruncate(fd, size_before) == 0)
        lseek(fd, size_before, SEEK_SET);
    errno = reason;
}

static bool write_all(int fd, struct text bytes)
{
    struct stat before;
    if (fstat(fd, &before) != 0)
        return false;
    for (struct text rest = bytes; rest.len;) {
        ssize_t count = write(fd, rest.ptr, rest.len);
        if (count >= 0) {
            rest = text_drop(rest, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            take_back(fd, before.st_size, bytes.len - rest.len);
            return false;
        }
    }
    return true;
}

/* Closes fd, and leaves the first failure in errno. */
static bool write_and_close(int fd, struct text bytes)
{
    if (fd < 0)
        return false;
    bool written = write_all(fd, bytes);
    int reason = errno;
    bool closed = close(fd) == 0;
    if (!written)
        errno = reason;
    return written && closed;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* How much of a path names its folder, the last slash included. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool replace_file(const char *path, mode_t mode, struct text bytes)
{
    /* An interrupt waits until the temporary file is gone. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *temporary = string_printf("%.*s.gcplot-XXXXXX", folder_length(path), path);
    int fd = mkstemp(temporary);
    /* Some file systems have no modes, and the report is no worse for that. */
    if (fd >= 0)
        fchmod(fd, mode);
    bool done = write_and_close(fd, bytes) && rename(temporary, path) == 0;
    int reason = errno;
    if (!done && fd >= 0)
        unlink(temporary);
    free(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = reason;
    return done;
}

/* Where symbolic links lead, whether or not a file is there yet. The caller frees it. */
static char *link_target(const char *path)
{
    enum { LINKS_MAX = 40, TARGET_BYTES = 4096 };
    char *current = mem_string(path);
    for (int i = 0; i < LINKS_MAX; i++) {
        char target[TARGET_BYTES];
        ssize_t len = readlink(current, target, sizeof target);
        if (len <= 0)
            break;
        char *next = string_printf("%.*s%.*s", target[0] == '/' ? 0 : folder_length(current),
                                   current, (int)len, target);
        free(current);
        current = next;
    }
    return current;
}

static bool names_a_descriptor(struct text path)
{
    return text_starts(path, "/dev/std") || text_starts(path, "/dev/fd/") ||
           text_starts(path, "/proc/self/fd/");
}

static bool write_file(const char *path, struct text bytes)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* A device or a pipe is written to, not replaced; so is what /dev/stdout stands for. */
    if (exists && (!S_ISREG(status.st_mode) || names_a_descriptor(text_of(path))))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes);
    /* Renaming would get round a file's write protection. */
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return false;
    char *target = link_target(path);
    bool done = replace_file(target, exists ? status.st_mode & 0777 : default_mode(), bytes);
    free(target);
    return done;
}

int output_bytes(const struct options *options, int fd, struct text bytes)
{
    const char *path = file_path(options);
    /* Dying of either would leave a temporary file, and hide a budget's verdict. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (path ? write_file(path, bytes) : write_all(fd, bytes))
        return STATUS_FINE;
    /* A reader such as head has had enough, and needs no message. */
    if (errno == EPIPE && !path)
        return STATUS_TROUBLE;
    struct error err = {""};
    fail(&err, "%s: cannot write the report: %s", path ? path : "standard output", strerror(errno));
    return give_up(&err);
}

static bool check_has_records(const struct output_format *format, const struct run_list *runs)
{
    size_t lacking = 0;
    for (size_t i = 0; format->needs_records && i < runs->count; i++)
        lacking += runs->items[i]->records.count == 0;
    if (lacking == 0)
        return true;
    char *message =
        string_printf("%s has one row for each collection, but %zu of %s list%s none; "
                      "--format json has the totals",
                      format->name, lacking, format_plural((double)runs->count, "run").text,
                      lacking == 1 ? "s" : "");
    complain(message);
    free(message);
    return lacking < runs->count;
}

/* Only text is for the terminal: a document is the same wherever it was made. */
static struct look look_for(const struct options *options, const struct output_format *format,
                            int fd)
{
    bool is_text = format == output_formats();
    struct look look = console_look(options, is_text && !file_path(options) ? fd : -1);
    if (!is_text && !options->has_charset)
        look.charset = CHARSET_BLOCKS;
    return look;
}

int output_report(const struct options *options, int fd, const struct run_list *runs,
                  const struct diff *diff)
{
    const struct output_format *format = options->format ? options->format : output_formats();
    if (options->output_path && !file_path(options))
        fd = STDOUT_FILENO;
    struct report report = {
        .runs = runs,
        .diff = diff,
        .budgets = &options->budgets,
        .heap = options->heap,
        .look = look_for(options, format, fd),
    };
    int status = STATUS_TROUBLE;
    if (check_has_records(format, runs)) {
        struct buf out = {0};
        format->write(&out, &report);
        status = output_bytes(options, fd, buf_text(&out));
        buf_free(&out);
    }
    complain_of_each(&options->budgets.messages);
    return int_max(status, budgets_status(&options->budgets));
}
