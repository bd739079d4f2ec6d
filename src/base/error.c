#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

bool fail(struct error *err, const char *format, ...)
{
    if (failed(err))
        return false;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    return false;
}

struct excerpt excerpt(struct text text)
{
    enum { SHOWN_BYTES = 48 };
    struct excerpt quoted = {"nothing"};
    if (text.len == 0)
        return quoted;
    struct text shown = utf8_head(text, SHOWN_BYTES);
    char *clean = utf8_printable(shown);
    snprintf(quoted.text, sizeof quoted.text, "\"%s%s\"", clean, shown.len < text.len ? "..." : "");
    free(clean);
    return quoted;
}
