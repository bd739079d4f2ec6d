#define _DEFAULT_SOURCE /* for syscall() */
#include "runtimes/cpython/hooks/kept_file.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

/* Out of the way of the numbers that programs choose or expect. */
enum { FIRST_KEPT_FD = 200 };

/* glibc has no function named fstat before 2.33, and a static gcplot is taken to such systems. */
static int describe(int fd, struct stat *status)
{
#if defined(SYS_fstat) && (defined(__x86_64__) || defined(__aarch64__))
    return (int)syscall(SYS_fstat, fd, status);
#else
    return fstat(fd, status);
#endif
}

static bool is_still_ours(const struct kept_file *file)
{
    struct stat status;
    return file->opener != 0 && describe(file->fd, &status) == 0 && status.st_dev == file->device &&
           status.st_ino == file->inode;
}

int kept_file_borrow(struct kept_file *file)
{
    if (is_still_ours(file))
        return file->fd;
    file->opener = 0;
    struct stat status;
    int fd = open(file->path, file->flags | O_CLOEXEC);
    if (fd < 0 || describe(fd, &status) != 0)
        return fd;
    file->fd = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_KEPT_FD);
    if (file->fd < 0)
        return fd;
    close(fd);
    file->opener = getpid();
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return file->fd;
}

void kept_file_give_back(const struct kept_file *file, int fd)
{
    if (file->opener == 0)
        close(fd);
}

void kept_file_open(struct kept_file *file)
{
    int fd = kept_file_borrow(file);
    if (fd >= 0)
        kept_file_give_back(file, fd);
}

void kept_file_release(struct kept_file *file)
{
    if (is_still_ours(file))
        close(file->fd);
    file->opener = 0;
}
