#include "parsers/runtimes.h"

#include "parsers/format.h"

static const struct runtime *const runtimes[] = {
#define RUNTIME(name) &name##_runtime,
#include "parsers/runtimes.def"
#undef RUNTIME
    &custom_runtime,
    NULL,
};

const struct runtime *const *runtimes_all(void)
{
    return runtimes;
}

const struct runtime *runtime_find(struct text name)
{
    for (const struct runtime *const *each = runtimes; *each; each++) {
        const char *alias = (*each)->alias;
        if (text_equals_nocase(name, (*each)->name) || (alias && text_equals_nocase(name, alias)))
            return *each;
    }
    return NULL;
}

const struct format *format_at(size_t index)
{
    for (const struct runtime *const *each = runtimes; *each; each++) {
        for (const struct format *const *format = (*each)->formats; format && *format; format++) {
            if (index-- == 0)
                return *format;
        }
    }
    return NULL;
}

const struct format *format_find(const char *name)
{
    size_t index = 0;
    while (format_at(index) && strcmp(format_at(index)->name, name) != 0)
        index++;
    return format_at(index);
}
