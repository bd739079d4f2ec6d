/*
 * All that the probe knows of CPython's private layouts. Each part holds for a closed range of
 * versions, for which the caller vouches, and needs the GIL.
 */
#ifndef GCPLOT_RECORD_HOOKS_INTERNALS_H
#define GCPLOT_RECORD_HOOKS_INTERNALS_H

#include <stdbool.h>

#include "record/hooks/python_abi.h"

/* The generations, in builds with a GIL: 3.8 to 3.14, less the incremental 3.14.0 to 3.14.4. */

enum { GENERATION_COUNT = 3 };

/* Whether gc.get_threshold()'s values are where the layout has them. */
bool generations_are_as_known(const int thresholds[static GENERATION_COUNT]);

/*
 * The objects in generations 0 to oldest, or -1, outside a collection. gc.get_objects() gives the
 * same answer, but copies a reference to each, and runs the program's audit hooks.
 */
ssize_t generations_count_objects(ssize_t oldest);

/* For an object of a type that the collector can track. */
bool generations_hold(const PyObject *object);

/*
 * Up to 3.9.2: set once this thread has raised RecursionError. While it is, going too deep raises
 * nothing more, and soon aborts the process.
 */
char *thread_overflow_flag(void);

#endif
