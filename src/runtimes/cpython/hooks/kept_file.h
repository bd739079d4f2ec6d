/*
 * A file that is kept open inside someone else's program, which may close the descriptor, reuse its
 * number or fork. Opening it for each use would be safe too, but several times as slow.
 */
#ifndef GCPLOT_RUNTIMES_CPYTHON_HOOKS_KEPT_FILE_H
#define GCPLOT_RUNTIMES_CPYTHON_HOOKS_KEPT_FILE_H

#include <sys/types.h>

struct kept_file {
    const char *path;
    int flags;
    pid_t opener; /* 0 while nothing is kept; else the rest is set */
    int fd;
    dev_t device;
    ino_t inode;
};

/* Now, rather than on first use. */
void kept_file_open(struct kept_file *file);

/* A descriptor that is certainly this file's, or -1 with errno set. */
int kept_file_borrow(struct kept_file *file);

void kept_file_give_back(const struct kept_file *file, int fd);

/* Closes the descriptor, unless it has become the program's. */
void kept_file_release(struct kept_file *file);

#endif
