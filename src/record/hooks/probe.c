/*
 * The entry in gc.callbacks that measures each collection. It runs no Python code, keeps the GIL
 * and never raises: what it cannot learn is absent.
 */
#include "record/hooks/probe.h"

#include <errno.h>
#include <string.h>

#include "record/hooks/object_count.h"
#include "record/hooks/spool_writer.h"

/* The start of PyThreadState, in the versions for which gcplot_hook.py sets has_overflow_flag. */
struct thread_state {
    void *previous, *next, *interpreter, *frame;
    int recursion_depth;
    char
        overflowed; /* once it is set, going too deep raises nothing, and soon aborts the process */
};

/* One for each interpreter, whose collections never overlap. */
struct probe {
    PyObject *arguments; /* keeps the next three alive */
    PyObject *serials;
    PyObject *is_finalizing;
    PyObject *get_threshold;
    int counts_objects;
    int has_overflow_flag;
    int thresholds[GENERATION_COUNT]; /* as last told */
    struct object_count count;
    struct spool_writer *writer;
    bool has_start;
    struct gc_line line; /* of the collection under way */
};

/* Takes a new reference, or NULL. */
static ssize_t consume_number(PyObject *object)
{
    ssize_t number = object ? PyLong_AsSsize_t(object) : ABSENT;
    if (number < 0)
        PyErr_Clear();
    Py_DecRef(object);
    return number;
}

static ssize_t count_in(PyObject *info, const char *key)
{
    PyObject *value = PyDict_GetItemString(info, key);
    Py_IncRef(value);
    return consume_number(value);
}

static bool read_thresholds(const struct probe *probe, int thresholds[static GENERATION_COUNT])
{
    PyObject *tuple = PyObject_CallObject(probe->get_threshold, NULL);
    bool is_read =
        tuple && PyArg_ParseTuple(tuple, "iii", &thresholds[0], &thresholds[1], &thresholds[2]);
    Py_DecRef(tuple);
    return is_read;
}

/* A program that is killed has no last chance to tell of this, so it is looked at now and then. */
static void tell_of_new_thresholds(struct probe *probe, ssize_t serial)
{
    enum { LINES_BETWEEN_LOOKS = 64 };
    int now[GENERATION_COUNT];
    if ((serial > LINES_BETWEEN_LOOKS && serial % LINES_BETWEEN_LOOKS) ||
        !read_thresholds(probe, now) || memcmp(now, probe->thresholds, sizeof now) == 0)
        return;
    memcpy(probe->thresholds, now, sizeof now);
    spool_write_thresholds(probe->writer, now);
}

static void on_start(struct probe *probe, PyObject *info)
{
    probe->has_start = true;
    if (probe->writer->is_over)
        return;
    probe->line.generation = count_in(info, "generation");
    /* From 3.15, the interpreter counts what it examines itself. */
    bool is_counted = PyDict_GetItemString(info, "candidates") != NULL;
    object_count_begin(&probe->count, probe->counts_objects && !is_counted);
    probe->line.start_ns = clock_ns(CLOCK_MONOTONIC);
}

static void measure(struct probe *probe, PyObject *info)
{
    struct gc_line *line = &probe->line;
    line->collected = object_count_end(&probe->count, count_in(info, "collected"));
    line->uncollectable = count_in(info, "uncollectable");
    line->examined = probe->count.examined;
    if (probe->counts_objects && line->examined == ABSENT)
        line->examined = count_in(info, "candidates");
    PyObject *duration = PyDict_GetItemString(info, "duration");
    int64_t taken_ns = duration ? (int64_t)(PyFloat_AsDouble(duration) * 1e9 + 0.5)
                                : line->stop_ns - line->start_ns;
    line->pause_ns = taken_ns > probe->count.in_pause_ns ? taken_ns - probe->count.in_pause_ns : 0;
    line->counting_ns = probe->count.spent_ns;
    line->finalizing = consume_number(PyObject_CallObject(probe->is_finalizing, NULL)) > 0;
}

static void on_stop(struct probe *probe, PyObject *info)
{
    struct gc_line *line = &probe->line;
    line->stop_ns = clock_ns(CLOCK_MONOTONIC);
    /* Taken even for a line that cannot be written, so that the loss shows. */
    line->serial = consume_number(PyIter_Next(probe->serials));
    bool has_start = probe->has_start;
    probe->has_start = false;
    if (!has_start || probe->writer->is_over)
        return;
    measure(probe, info);
    spool_write_collection(probe->writer, line);
    tell_of_new_thresholds(probe, line->serial);
}

/*
 * At the recursion limit, a call of this callback or from it raises RecursionError, which the
 * program never sees. The flag must be as if that had not happened, or the program's own never
 * comes.
 */
static void on_phase(struct probe *probe, bool is_start, PyObject *info)
{
    char unused = 0;
    struct thread_state *thread = PyThreadState_Get();
    char *overflow_flag = probe->has_overflow_flag ? &thread->overflowed : &unused;
    bool start_was_refused = !is_start && !probe->has_start;
    char usual_flag = (char)(start_was_refused ? 0 : *overflow_flag);
    if (is_start)
        on_start(probe, info);
    else
        on_stop(probe, info);
    *overflow_flag = usual_flag;
}

static PyObject *callback(PyObject *capsule, PyObject *arguments)
{
    int saved_errno = errno;
    PyObject *phase = NULL;
    PyObject *info = NULL;
    if (PyArg_ParseTuple(arguments, "UO", &phase, &info)) {
        on_phase(PyCapsule_GetPointer(capsule, NULL),
                 PyUnicode_CompareWithASCIIString(phase, "start") == 0, info);
    }
    PyErr_Clear();
    errno = saved_errno;
    /* Any object will do, and None is not reached through a function. */
    Py_IncRef(capsule);
    return capsule;
}

/* Subinterpreters come and go. */
static void destroy(PyObject *capsule)
{
    struct probe *probe = PyCapsule_GetPointer(capsule, NULL);
    spool_writer_close(probe->writer);
    object_count_free(&probe->count);
    Py_DecRef(probe->arguments);
    PyMem_Free(probe);
}

PyObject *probe_make_callback(PyObject *module, PyObject *arguments)
{
    (void)module;
    static const PyMethodDef method = {"gcplot_probe", callback, METH_VARARGS, NULL};
    struct probe given = {.arguments = arguments};
    const char *spool_path = NULL;
    int counting = COUNTING_NONE;
    if (!PyArg_ParseTuple(arguments, "yOOOipp", &spool_path, &given.serials, &given.is_finalizing,
                          &given.get_threshold, &counting, &given.counts_objects,
                          &given.has_overflow_flag) ||
        !read_thresholds(&given, given.thresholds))
        return NULL;
    struct probe *probe = PyMem_Malloc(sizeof *probe);
    given.writer = probe ? spool_writer_open(spool_path) : NULL;
    PyObject *capsule = given.writer ? PyCapsule_New(probe, NULL, destroy) : NULL;
    if (!capsule) {
        PyMem_Free(probe);
        return PyErr_NoMemory();
    }
    *probe = given;
    Py_IncRef(arguments);
    object_count_init(&probe->count, (enum counting)counting, probe->thresholds);
    PyObject *function = PyCFunction_NewEx(&method, capsule, NULL);
    Py_DecRef(capsule);
    return function;
}
