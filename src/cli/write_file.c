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

bool write_all(int fd, struct text bytes)
{
    struct stat before;
    if (fstat(fd, &before) != 0)
        return false;
    struct text rest = bytes;
    bool written = fd_write_off(fd, &rest);
    if (!written)
        take_back(fd, before.st_size, bytes.len - rest.len);
    return written;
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

bool write_file(const char *path, struct text bytes)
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
