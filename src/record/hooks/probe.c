/*
 * The entry in gc.callbacks that measures each collection; gcplot_hook.py loads it. The C files of
 * this folder are no part of gcplot's own program, and call only the interpreter and its libc.
 *
 * It runs no Python code, keeps the GIL and never raises: what it cannot learn is absent.
 */
#include <errno.h>

#include "record/hooks/generations.h"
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
    const struct generation *generations; /* or NULL, to use the listers */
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

static ssize_t count_examined(const struct probe *probe, ssize_t generation)
{
    if (!probe->counts_objects || generation < 0)
        return ABSENT;
    ssize_t count = probe->generations
                        ? (ssize_t)generations_count_objects(probe->generations, (size_t)generation)
                        : count_listed(probe, generation);
    /* The tuple of this call's arguments will be gone. */
    return count > 0 ? count - 1 : ABSENT;
}

static void on_start(struct probe *probe, PyObject *info)
{
    if (probe->writer.is_over)
        return;
    struct gc_line *line = &probe->line;
    line->generation = count_in(info, "generation");
    line->examined = count_examined(probe, line->generation);
    probe->has_start = true;
    clock_gettime(CLOCK_MONOTONIC, &line->start);
}

static void on_stop(struct probe *probe, PyObject *info)
{
    struct gc_line *line = &probe->line;
    clock_gettime(CLOCK_MONOTONIC, &line->stop);
    /* Taken even for a line that cannot be written, so that the loss shows. */
    line->serial = consume(PyIter_Next(probe->serials), PyLong_AsSsize_t);
    if (!probe->has_start)
        return;
    probe->has_start = false;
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

static PyObject *callback(PyObject *capsule, PyObject *arguments)
{
    int saved_errno = errno;
    struct probe *probe = PyCapsule_GetPointer(capsule, NULL);
    PyObject *phase = NULL;
    PyObject *info = NULL;
    if (PyArg_ParseTuple(arguments, "UO", &phase, &info)) {
        if (PyUnicode_CompareWithASCIIString(phase, "start") == 0)
            on_start(probe, info);
        else
            on_stop(probe, info);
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

/* Where an empty tuple stands for the thresholds, the layout is not known. */
static const struct generation *find_generations(PyObject *known_thresholds)
{
    int each[GENERATION_COUNT];
    const struct generation *generations = NULL;
    if (PyArg_ParseTuple(known_thresholds, "iii", &each[0], &each[1], &each[2]))
        generations = generations_find(each);
    PyErr_Clear();
    return generations;
}

__attribute__((visibility("default"))) PyObject *gcplot_make_callback(PyObject *plan,
                                                                      PyObject *known_thresholds);

PyObject *gcplot_make_callback(PyObject *plan, PyObject *known_thresholds)
{
    static const PyMethodDef method = {"gcplot_probe", callback, METH_VARARGS, NULL};
    struct probe *probe = PyMem_Malloc(sizeof *probe);
    if (!probe)
        return PyErr_NoMemory();
    *probe = (struct probe){.plan = plan};
    const char *spool_path = NULL;
    PyObject *capsule = NULL;
    if (PyArg_ParseTuple(plan, "yOpOOO", &spool_path, &probe->serials, &probe->counts_objects,
                         &probe->listers, &probe->listing_is_unsafe, &probe->is_finalizing))
        capsule = PyCapsule_New(probe, NULL, destroy);
    if (!capsule) {
        PyMem_Free(probe);
        return NULL;
    }
    Py_IncRef(plan);
    if (probe->counts_objects)
        probe->generations = find_generations(known_thresholds);
    spool_writer_open(&probe->writer, spool_path);
    PyObject *function = PyCFunction_NewEx(&method, capsule, NULL);
    Py_DecRef(capsule);
    return function;
}
