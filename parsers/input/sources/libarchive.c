#include "parsers/input/sources/libarchive.h"

#ifndef LIBARCHIVE_SONAME

bool libarchive_load(struct libarchive *library, struct error *err)
{
    (void)err;
#define LINK(name) library->name = (name);
    LIBARCHIVE_FUNCTIONS(LINK)
    return true;
}

#else

#include <dlfcn.h>

#include "base/mem.h"

/* ISO C has no cast from what dlsym returns to a function pointer, so its bytes are copied. */
static bool look_up(void *handle, const char *name, void *function_pointer)
{
    void *address = dlsym(handle, name);
    memcpy(function_pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

bool libarchive_load(struct libarchive *library, struct error *err)
{
    enum { MAPPED_BYTES = 64 * 1024 * 1024 };
    mem_require(MAPPED_BYTES); /* dlopen does not tell a lack of memory from other failures */
    void *handle = dlopen(LIBARCHIVE_SONAME, RTLD_NOW);
    bool found = handle != NULL;
#define LOOK_UP(name) found = found && look_up(handle, #name, (void *)&library->name);
    LIBARCHIVE_FUNCTIONS(LOOK_UP)
    if (found)
        return true;
    return fail(err, "zip and tar need libarchive; install it, or unpack this first (%s)",
                dlerror());
}

#endif
