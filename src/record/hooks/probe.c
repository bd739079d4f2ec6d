/*
 * The entry in gc.callbacks that writes the spool's gc lines; gcplot_hook.py loads it and gives the
 * format. This is no part of gcplot's own program, and calls only the interpreter and its libc.
 *
 * It runs no Python code, keeps the GIL and never raises: what it cannot learn is absent.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "record/hooks/generations.h"
#include "record/hooks/kept_file.h"
#include "record/hooks/python_abi.h"

enum { ABSENT = -1, LINES_BETWEEN_LOOKS = 256, STATM_BYTES = 160, LINE_BYTES = 512 };

/* One for each interpreter, whose collections never overlap. */
struct probe {
    PyObject *plan; /* keeps the next four and the spool's path alive */
    PyObject *serials;
    PyObject *listers;
    PyObject *listing_is_unsafe;
    PyObject *is_finalizing;
    int counts_objects;
    const struct generation *generations; /* or NULL, to use the listers */
    struct kept_file spool;
    struct kept_file statm;
    unsigned line_count;
    bool is_over;
    bool has_start; /* of the collection under way, as are the next two */
    struct timespec start;
    ssize_t examined;
};

struct field {
    char text[32];
};

static struct field format_count(ssize_t count)
{
    struct field field = {"-1"};
    if (count >= 0)
        snprintf(field.text, sizeof field.text, "%zx", (size_t)count);
    return field;
}

/* Not with %f, whose decimal point is the program's to choose. */
static struct field format_time(struct timespec time)
{
    struct field field;
    snprintf(field.text, sizeof field.text, "%lld.%09ld", (long long)time.tv_sec, time.tv_nsec);
    return field;
}

/* From 3.15 the interpreter times itself. */
static struct field format_duration(PyObject *info)
{
    PyObject *value = PyDict_GetItemString(info, "duration");
    double rounded_s = value ? PyFloat_AsDouble(value) + 0.5e-9 : ABSENT;
    if (!(rounded_s >= 0 && rounded_s < 1e9))
        return format_count(ABSENT);
    long whole_s = (long)rounded_s;
    return format_time((struct timespec){whole_s, (long)((rounded_s - (double)whole_s) * 1e9)});
}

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

/* Leaves text empty if it cannot be read. */
static void read_statm(struct kept_file *statm, pid_t pid, char text[static STATM_BYTES])
{
    /* After a fork, it is still the parent's. */
    if (statm->opener != pid)
        kept_file_release(statm);
    ssize_t length = 0;
    int fd = kept_file_borrow(statm);
    if (fd >= 0) {
        length = pread(fd, text, STATM_BYTES - 1, 0);
        kept_file_give_back(statm, fd);
    }
    text[length > 0 ? length : 0] = '\0';
}

static void release_files(struct probe *probe)
{
    kept_file_release(&probe->spool);
    kept_file_release(&probe->statm);
}

/* gcplot holds a lock on the spool. Unlike its name, that shows after a chroot or a SIGKILL too. */
static bool has_lost_reader(int spool_fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(spool_fd, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

/* A process that outlives the recording must not fill the disk, nor stay slow. */
static void append(struct probe *probe, const char *line, size_t length)
{
    int fd = kept_file_borrow(&probe->spool);
    if (fd >= 0) {
        /* A line that is lost shows in the serials. */
        (void)!write(fd, line, length);
        probe->is_over = ++probe->line_count % LINES_BETWEEN_LOOKS == 0 && has_lost_reader(fd);
        kept_file_give_back(&probe->spool, fd);
    } else {
        probe->is_over = errno == ENOENT;
    }
    if (probe->is_over)
        release_files(probe);
}

static void on_start(struct probe *probe, PyObject *info)
{
    if (probe->is_over)
        return;
    probe->examined = count_examined(probe, count_in(info, "generation"));
    probe->has_start = true;
    clock_gettime(CLOCK_MONOTONIC, &probe->start);
}

static void on_stop(struct probe *probe, PyObject *info)
{
    struct timespec stop;
    clock_gettime(CLOCK_MONOTONIC, &stop);
    ssize_t serial = consume(PyIter_Next(probe->serials), PyLong_AsSsize_t);
    if (!probe->has_start)
        return;
    probe->has_start = false;
    if (probe->counts_objects && probe->examined == ABSENT)
        probe->examined = count_in(info, "candidates");
    bool finalizing =
        consume(PyObject_CallObject(probe->is_finalizing, NULL), PyLong_AsSsize_t) > 0;
    pid_t pid = getpid();
    char statm[STATM_BYTES];
    read_statm(&probe->statm, pid, statm);
    char line[LINE_BYTES];
    int length = snprintf(line, sizeof line, "gc %x %zx %s %s %x %s %s %zx %zx %zx %s\n",
                          (unsigned)pid, (size_t)serial, format_time(stop).text,
                          format_time(probe->start).text, (unsigned)finalizing,
                          format_count(probe->examined).text, format_duration(info).text,
                          (size_t)count_in(info, "generation"), (size_t)count_in(info, "collected"),
                          (size_t)count_in(info, "uncollectable"), statm);
    if (length > 0 && length < LINE_BYTES)
        append(probe, line, (size_t)length);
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
    release_files(probe);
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
    *probe = (struct probe){.plan = plan,
                            .spool.flags = O_WRONLY | O_APPEND | O_NOFOLLOW,
                            .statm = {.path = "/proc/self/statm", .flags = O_RDONLY}};
    PyObject *capsule = NULL;
    if (PyArg_ParseTuple(plan, "yOpOOO", &probe->spool.path, &probe->serials,
                         &probe->counts_objects, &probe->listers, &probe->listing_is_unsafe,
                         &probe->is_finalizing))
        capsule = PyCapsule_New(probe, NULL, destroy);
    if (!capsule) {
        PyMem_Free(probe);
        return NULL;
    }
    Py_IncRef(plan);
    if (probe->counts_objects)
        probe->generations = find_generations(known_thresholds);
    /* Before the program can change its user or its root. */
    kept_file_open(&probe->spool);
    kept_file_open(&probe->statm);
    PyObject *function = PyCFunction_NewEx(&method, capsule, NULL);
    Py_DecRef(capsule);
    return function;
}
