/*
 * The entry in gc.callbacks that measures each collection; gcplot_hook.py loads it. The C files of
 * this folder are no part of gcplot's own program, and call only the interpreter and its libc.
 *
 * It runs no Python code, keeps the GIL and never raises: what it cannot learn is absent.
 */
#include <errno.h>

#include "record/hooks/internals.h"
#include "record/hooks/python_abi.h"
#include "record/hooks/spool_writer.h"

/* One for each interpreter, whose collections never overlap. */
struct probe {
    PyObject *plan; /* keeps the next four and the spool's path alive */
    PyObject *serials;
    PyObject *listers;
    PyObject *listing_is_unsafe;
    PyObject *is_finalizing;
    int counts_objects;
    bool walks_generations; /* or else uses the listers */
    int has_overflow_flag;
    struct spool_writer writer;
    bool has_start;
    struct gc_line line; /* of the collection under way */
};

/* Takes a new reference, or NULL. */
static ssize_t consume(PyObject *object, ssize_t (*measure)(PyObject *))
{
    ssize_t result = object ? measure(object) : ABSENT;
    if (result < 0)
        PyErr_Clear();
    Py_DecRef(object);
    return result;
}

static ssize_t count_in(PyObject *info, const char *key)
{
    PyObject *value = PyDict_GetItemString(info, key);
    Py_IncRef(value);
    return consume(value, PyLong_AsSsize_t);
}

static double seconds_in(PyObject *info, const char *key)
{
    PyObject *value = PyDict_GetItemString(info, key);
    double seconds = value ? PyFloat_AsDouble(value) : ABSENT;
    PyErr_Clear();
    return seconds;
}

static ssize_t count_listed(const struct probe *probe, ssize_t generation)
{
    PyObject *listers = PyTuple_GetItem(probe->listers, generation);
    ssize_t lister_count = listers ? PyObject_Size(listers) : 0;
    if (lister_count <= 0 ||
        consume(PyObject_CallObject(probe->listing_is_unsafe, NULL), PyLong_AsSsize_t) != 0)
        return ABSENT;
    ssize_t total = 0;
    for (ssize_t i = 0; i < lister_count; i++) {
        ssize_t count =
            consume(PyObject_CallObject(PyTuple_GetItem(listers, i), NULL), PyObject_Size);
        if (count < 0)
            return ABSENT;
        total += count;
    }
    return total;
}

/* Without this call's own tuple of arguments and its info, which are gone before the collection. */
static ssize_t count_examined(const struct probe *probe, ssize_t generation, const PyObject *info)
{
    if (!probe->counts_objects)
        return ABSENT;
    ssize_t count = probe->walks_generations
                        ? generations_count_objects(generation) - generations_hold(info)
                        : count_listed(probe, generation);
    return count > 0 ? count - 1 : ABSENT;
}

static void on_start(struct probe *probe, PyObject *info)
{
    struct gc_line *line = &probe->line;
    probe->has_start = true;
    if (probe->writer.is_over)
        return;
    line->generation = count_in(info, "generation");
    line->examined = count_examined(probe, line->generation, info);
    clock_gettime(CLOCK_MONOTONIC, &line->start);
}

static void on_stop(struct probe *probe, PyObject *info)
{
    struct gc_line *line = &probe->line;
    clock_gettime(CLOCK_MONOTONIC, &line->stop);
    /* Taken even for a line that cannot be written, so that the loss shows. */
    line->serial = consume(PyIter_Next(probe->serials), PyLong_AsSsize_t);
    bool has_start = probe->has_start;
    probe->has_start = false;
    if (!has_start || probe->writer.is_over)
        return;
    line->finalizing =
        consume(PyObject_CallObject(probe->is_finalizing, NULL), PyLong_AsSsize_t) > 0;
    line->collected = count_in(info, "collected");
    line->uncollectable = count_in(info, "uncollectable");
    /* From 3.15, the interpreter measures these two itself. */
    line->own_duration_s = seconds_in(info, "duration");
    if (probe->counts_objects && line->examined == ABSENT)
        line->examined = count_in(info, "candidates");
    spool_writer_add(&probe->writer, line);
}

/*
 * At the recursion limit, a call of this callback or from it raises RecursionError, which the
 * program never sees. The flag must be as if that had not happened, or the program's own never
 * comes.
 */
static void on_phase(struct probe *probe, bool is_start, PyObject *info)
{
    char unused = 0;
    char *overflow_flag = probe->has_overflow_flag ? thread_overflow_flag() : &unused;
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
    spool_writer_close(&probe->writer);
    Py_DecRef(probe->plan);
    PyMem_Free(probe);
}

/* Takes gcplot_hook.py's internals(). */
static bool learn_internals(struct probe *probe, PyObject *internals)
{
    int has_generations = 0;
    int thresholds[GENERATION_COUNT];
    if (!PyArg_ParseTuple(internals, "pp(iii)", &probe->has_overflow_flag, &has_generations,
                          &thresholds[0], &thresholds[1], &thresholds[2]))
        return false;
    probe->walks_generations =
        probe->counts_objects && has_generations && generations_are_as_known(thresholds);
    PyErr_Clear();
    return true;
}

__attribute__((visibility("default"))) PyObject *gcplot_make_callback(PyObject *plan,
                                                                      PyObject *internals);

PyObject *gcplot_make_callback(PyObject *plan, PyObject *internals)
{
    static const PyMethodDef method = {"gcplot_probe", callback, METH_VARARGS, NULL};
    struct probe *probe = PyMem_Malloc(sizeof *probe);
    if (!probe)
        return PyErr_NoMemory();
    *probe = (struct probe){.plan = plan};
    const char *spool_path = NULL;
    PyObject *capsule = NULL;
    if (PyArg_ParseTuple(plan, "yOpOOO", &spool_path, &probe->serials, &probe->counts_objects,
                         &probe->listers, &probe->listing_is_unsafe, &probe->is_finalizing) &&
        learn_internals(probe, internals))
        capsule = PyCapsule_New(probe, NULL, destroy);
    if (!capsule) {
        PyMem_Free(probe);
        return NULL;
    }
    Py_IncRef(plan);
    spool_writer_open(&probe->writer, spool_path);
    PyObject *function = PyCFunction_NewEx(&method, capsule, NULL);
    Py_DecRef(capsule);
    return function;
}
