/*
 * The part of CPython's stable ABI that the probe uses, all of it there since 3.2. It is declared
 * here so that one build serves every interpreter, and needs none. Objects are opaque, which also
 * suits free-threaded and debug builds.
 */
#ifndef GCPLOT_RECORD_HOOKS_PYTHON_ABI_H
#define GCPLOT_RECORD_HOOKS_PYTHON_ABI_H

#include <sys/types.h>

typedef struct PyObject PyObject;

enum { METH_VARARGS = 1 };

typedef struct {
    const char *name;
    PyObject *(*function)(PyObject *self, PyObject *arguments);
    int flags;
    const char *doc;
} PyMethodDef;

/* These return a new reference, or NULL with an exception set. */
PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *));
PyObject *PyCFunction_NewEx(const PyMethodDef *method, PyObject *self, PyObject *module);
PyObject *PyErr_NoMemory(void);
PyObject *PyIter_Next(PyObject *iterator);
PyObject *PyList_New(ssize_t length);
PyObject *PyObject_CallObject(PyObject *callable, PyObject *arguments);

/* These return a borrowed reference, or NULL. Only the second sets an exception. */
PyObject *PyDict_GetItemString(PyObject *dict, const char *key);
PyObject *PyTuple_GetItem(PyObject *tuple, ssize_t index);

/* These return -1 with an exception set. */
double PyFloat_AsDouble(PyObject *number);
ssize_t PyLong_AsSsize_t(PyObject *number);
ssize_t PyObject_Size(PyObject *object);

int PyArg_ParseTuple(PyObject *arguments, const char *format, ...);
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
void PyErr_Clear(void);
void PyMem_Free(void *memory);
void *PyMem_Malloc(size_t size);
void *PyThreadState_Get(void);
int PyUnicode_CompareWithASCIIString(PyObject *unicode, const char *string);
void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object); /* takes NULL */

#endif
