#include "analysis/join/rotation.h"

#include "base/mem.h"
#include "base/number.h"

struct rotated_name {
    struct text stem;
    uint64_t number; /* logrotate's count, which rises with age; 0 for the current file */
    struct text date;
};

static bool is_in_date(char c)
{
    return is_digit(c) || c == '-' || c == '_';
}

static struct rotated_name split_name(const char *path)
{
    enum { DATE_BYTES_MIN = 8 };
    static const char *const packings[] = {".gz", ".xz", ".zst", ".bz2", ".lz4"};
    struct text name = text_of(path);
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        name.len -= text_ends(name, packings[i]) ? strlen(packings[i]) : 0;
    struct rotated_name parts = {.stem = name};
    while (parts.stem.len && is_in_date(name.ptr[parts.stem.len - 1]))
        parts.stem.len--;
    struct text suffix = text_drop(name, parts.stem.len);
    bool has_dot = text_ends(parts.stem, ".");
    parts.stem.len -= has_dot;
    if (suffix.len >= DATE_BYTES_MIN)
        parts.date = suffix;
    else if (!has_dot || !eat_u64(&suffix, &parts.number) || suffix.len)
        return (struct rotated_name){.stem = name};
    else
        parts.number++;
    return parts;
}

bool is_rotated_from(const char *older, const char *newer)
{
    struct rotated_name a = split_name(older);
    struct rotated_name b = split_name(newer);
    if (!text_same(a.stem, b.stem))
        return false;
    if (a.date.len && b.date.len)
        return a.date.len == b.date.len && memcmp(a.date.ptr, b.date.ptr, a.date.len) < 0;
    return b.date.len == 0 && (a.date.len ? b.number == 0 : a.number > b.number);
}
