#include "parsers/format.h"

#include "base/mem.h"

#define FORMAT(name) extern const struct format name;
#include "parsers/formats.def"
#undef FORMAT

static const struct format *const formats[] = {
#define FORMAT(name) &(name),
#include "parsers/formats.def"
#undef FORMAT
    NULL,
};

_Static_assert(COUNT_OF(formats) <= FORMATS_MAX + 1, "too many formats for a 32-bit mask");

const struct format *const *formats_all(void)
{
    return formats;
}

const struct format *format_find(const char *name)
{
    for (const struct format *const *each = formats; *each; each++) {
        if (strcmp((*each)->name, name) == 0)
            return *each;
    }
    return NULL;
}
