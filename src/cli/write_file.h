/* Writing bytes whole or not at all. A failure leaves its reason in errno. */
#ifndef GCPLOT_CLI_WRITE_FILE_H
#define GCPLOT_CLI_WRITE_FILE_H

#include "base/text.h"

/* If fd is a file, what a failed write added to its end is taken back. */
bool write_all(int fd, struct text bytes);

/* Replaces a file in one step, keeping its mode and symbolic links to it; writes to anything else.
 */
bool write_file(const char *path, struct text bytes);

#endif
