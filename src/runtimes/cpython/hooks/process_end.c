/* Tells what the process has used as late as can be: in exit(3), or in os._exit. */
#include <stddef.h>

#include "runtimes/cpython/hooks/probe.h"
#include "runtimes/cpython/hooks/probe_log_writer.h"

__attribute__((destructor)) static void on_exit_of_process(void)
{
    probe_log_write_usage();
}

static PyObject *exit_at_once(PyObject *holder, PyObject *arguments, PyObject *keywords)
{
    PyObject *before = PyObject_GetAttrString(holder, "before");
    Py_DecRef(before ? PyObject_CallObject(before, NULL) : NULL);
    Py_DecRef(before);
    PyErr_Clear();
    probe_log_write_usage();
    PyObject *real = PyObject_GetAttrString(holder, "exit");
    PyObject *result = real ? PyObject_Call(real, arguments, keywords) : NULL;
    Py_DecRef(real);
    return result;
}

PyObject *probe_make_exit(PyObject *module, PyObject *arguments)
{
    (void)module;
    static const PyMethodDef method = {
        "_exit", (PyObject * (*)(PyObject *, PyObject *))(void (*)(void))exit_at_once,
        METH_VARARGS | METH_KEYWORDS,
        "_exit($module, /, status)\n--\n\nEnds the process at once, with that status."};
    PyObject *holder = NULL;
    PyObject *name = NULL;
    if (!PyArg_ParseTuple(arguments, "OU", &holder, &name))
        return NULL;
    return PyCFunction_NewEx(&method, holder, name);
}
