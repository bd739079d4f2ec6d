/* Writing an output whole or not at all, however long it is. */
#ifndef GCPLOT_CLI_WRITE_FILE_H
#define GCPLOT_CLI_WRITE_FILE_H

#include <stdio.h>

#include "base/outlet.h"

/* It must stay where it is once it is open. */
struct destination {
    struct outlet outlet;
    int fd;
    bool owns_fd;
    char *target;    /* a file that is replaced in one step; or NULL, for a descriptor */
    char *temporary; /* what replaces it */
    FILE *held_back; /* for a descriptor: the start of a long output, until it is complete */
    int failure;     /* the errno of the first thing that went wrong */
};

/* path may be NULL, for fd. A file keeps its mode, and symbolic links to it stay. */
void destination_open(struct destination *destination, const char *path, int fd);

/*
 * Delivers what the outlet was given. On failure nothing of it is left in a file, and errno says
 * why.
 */
bool destination_close(struct destination *destination);

#endif
