#include "cli/write_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/descriptor.h"
#include "base/mem.h"

/* What has to be removed if gcplot is stopped, or runs out of memory, in the middle of writing. */
static const char *volatile unfinished_path;

static void remove_unfinished(void)
{
    if (unfinished_path)
        unlink(unfinished_path);
}

static void remove_and_die(int number)
{
    remove_unfinished();
    raise(number);
}

static void guard_against_interruption(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = remove_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    atexit(remove_unfinished);
}

static void note(struct destination *destination, bool succeeded)
{
    if (!succeeded && !destination->failure)
        destination->failure = errno;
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

static void open_temporary(struct destination *destination, mode_t mode)
{
    const char *target = destination->target;
    destination->temporary = string_printf("%.*s.gcplot-XXXXXX", folder_length(target), target);
    guard_against_interruption();
    unfinished_path = destination->temporary;
    destination->fd = mkstemp(destination->temporary);
    note(destination, destination->fd != NO_FD);
    /* Some file systems have no modes, and the report is no worse for that. */
    fchmod(destination->fd, mode);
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

static void take_bytes(void *context, struct text bytes)
{
    struct destination *destination = context;
    if (!destination->failure && !destination->target && !destination->held_back) {
        destination->held_back = tmpfile();
        note(destination, destination->held_back != NULL);
    }
    if (!destination->failure)
        note(destination,
             fd_write(destination->target ? destination->fd : fileno(destination->held_back),
                      bytes));
}

void destination_open(struct destination *destination, const char *path, int fd)
{
    *destination = (struct destination){.outlet = {.take = take_bytes, .context = destination},
                                        .fd = path ? NO_FD : fd,
                                        .owns_fd = path != NULL};
    if (!path)
        return;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* A device or a pipe is written to, not replaced; so is what /dev/stdout stands for. */
    if (exists && (!S_ISREG(status.st_mode) || names_a_descriptor(text_of(path)))) {
        destination->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        note(destination, destination->fd != NO_FD);
        return;
    }
    /* Renaming would get round a file's write protection. */
    note(destination, exists ? access(path, W_OK) == 0 : errno == ENOENT);
    if (destination->failure)
        return;
    destination->target = link_target(path);
    open_temporary(destination, exists ? status.st_mode & 0777 : default_mode());
}

/* Adds to *written however much was written. */
static void write_counted(struct destination *destination, struct text bytes, off_t *written)
{
    struct text rest = bytes;
    if (!destination->failure)
        note(destination, fd_write_off(destination->fd, &rest));
    *written += (off_t)(bytes.len - rest.len);
}

/* What a failed write has added to a file is taken back, unless someone else has written since. */
static void deliver_to_descriptor(struct destination *destination)
{
    int fd = destination->fd;
    struct stat before = {0};
    struct stat after;
    off_t written = 0;
    note(destination, destination->failure || fstat(fd, &before) == 0);
    char block[64 * 1024];
    for (ssize_t length = 1; destination->held_back && length > 0 && !destination->failure;) {
        length = pread(fileno(destination->held_back), block, sizeof block, written);
        note(destination, length >= 0);
        write_counted(destination, (struct text){block, length > 0 ? (size_t)length : 0}, &written);
    }
    write_counted(destination, buf_text(&destination->outlet.pending), &written);
    if (destination->failure && written && fstat(fd, &after) == 0 && S_ISREG(after.st_mode) &&
        after.st_size == before.st_size + written && ftruncate(fd, before.st_size) == 0)
        lseek(fd, before.st_size, SEEK_SET);
}

bool destination_close(struct destination *destination)
{
    if (destination->target)
        take_bytes(destination, buf_text(&destination->outlet.pending));
    else
        deliver_to_descriptor(destination);
    if (destination->owns_fd && destination->fd != NO_FD)
        note(destination, close(destination->fd) == 0);
    if (destination->target && !destination->failure)
        note(destination, rename(destination->temporary, destination->target) == 0);
    if (destination->failure)
        remove_unfinished();
    unfinished_path = NULL;
    if (destination->held_back)
        fclose(destination->held_back);
    free(destination->temporary);
    free(destination->target);
    buf_free(&destination->outlet.pending);
    errno = destination->failure;
    return destination->failure == 0;
}
