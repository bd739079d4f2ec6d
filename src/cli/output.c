#include "cli/output.h"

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
        same = S_ISREG(output.st_mode) && output.st_dev == input.st_dev &&
               output.st_ino == input.st_ino;
    return !same || fail(err, "%s: is an input, and would be lost; give -o another name", path);
}

static bool write_all(int fd, struct text bytes)
{
    while (bytes.len) {
        ssize_t count = write(fd, bytes.ptr, bytes.len);
        if (count >= 0)
            bytes = text_drop(bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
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

static bool replace_file(const char *path, mode_t mode, struct text bytes)
{
    char *temporary = string_printf("%s.XXXXXX", path);
    int fd = mkstemp(temporary);
    bool done =
        write_and_close(fd, bytes) && chmod(temporary, mode) == 0 && rename(temporary, path) == 0;
    int reason = errno;
    if (!done && fd >= 0)
        unlink(temporary);
    free(temporary);
    errno = reason;
    return done;
}

static bool write_file(const char *path, struct text bytes)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return replace_file(path, default_mode(), bytes);
    /* A device or a pipe is written to, not replaced; so is what /dev/stdout stands for. */
    if (!S_ISREG(status.st_mode) || text_starts(text_of(path), "/dev/std") ||
        text_starts(text_of(path), "/dev/fd/"))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes);
    char *target = realpath(path, NULL);
    if (!target && errno == ENOMEM)
        mem_exhausted();
    bool done = target && replace_file(target, status.st_mode & 0777, bytes);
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
        .look = console_look(options, file_path(options) ? -1 : fd),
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
