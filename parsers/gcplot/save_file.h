/*
 * The file that a recording is saved to. What it held before is never lost: an earlier recording is
 * moved aside, and only once there is something to save.
 */
#ifndef GCPLOT_PARSERS_GCPLOT_SAVE_FILE_H
#define GCPLOT_PARSERS_GCPLOT_SAVE_FILE_H

#include "base/error.h"

#define RECORDING_FIRST_WORD "#gcplot-csv"

struct save_file {
    const char *path;
    int fd;
    bool is_claimed;    /* it holds this recording, and nothing else */
    char *real_path;    /* past any symbolic links */
    char *earlier_path; /* where the earlier recording goes; NULL if there is none */
};

/* Refuses a file that holds anything but a recording, or that is being recorded to. */
bool save_file_open(struct save_file *file, const char *path, struct error *err);

/* Appends, after moving an earlier recording aside. On failure errno says why. */
bool save_file_write(struct save_file *file, struct text bytes);

/* Leaves no empty file behind. On failure errno says why. */
bool save_file_close(struct save_file *file);

#endif
