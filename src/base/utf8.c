#include "base/utf8.h"

#include <wchar.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool is_scalar(uint32_t codepoint)
{
    return codepoint <= 0x10FFFF && (codepoint < 0xD800 || codepoint > 0xDFFF);
}

uint32_t utf8_next(struct text *cursor)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    struct text bytes = *cursor;
    uint32_t lead = (unsigned char)text_first(bytes);
    *cursor = text_drop(bytes, 1);
    if (lead < 0x80)
        return lead;
    size_t len = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || len > bytes.len)
        return UTF8_REPLACEMENT;
    uint32_t codepoint = lead & (0xFFU >> (len + 1));
    for (size_t i = 1; i < len; i++) {
        if (!is_continuation(bytes.ptr[i]))
            return UTF8_REPLACEMENT;
        codepoint = codepoint << 6 | ((unsigned char)bytes.ptr[i] & 0x3FU);
    }
    if (codepoint < smallest[len] || !is_scalar(codepoint))
        return UTF8_REPLACEMENT;
    *cursor = text_drop(bytes, len);
    return codepoint;
}

size_t utf8_encode(uint32_t codepoint, char bytes[4])
{
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    if (!is_scalar(codepoint))
        codepoint = UTF8_REPLACEMENT;
    size_t len = codepoint < 0x80 ? 1 : codepoint < 0x800 ? 2 : codepoint < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (codepoint & 0x3F));
        codepoint >>= 6;
    }
    bytes[0] = (char)(lead[len] | codepoint);
    return len;
}

void utf8_add(struct buf *buf, uint32_t codepoint)
{
    char bytes[4];
    buf_add(buf, (struct text){bytes, utf8_encode(codepoint, bytes)});
}

struct text utf8_head(struct text text, size_t max_bytes)
{
    if (text.len <= max_bytes)
        return text;
    for (int back = 0; back < 3 && max_bytes > 0 && is_continuation(text.ptr[max_bytes]); back++)
        max_bytes--;
    return text_head(text, max_bytes);
}

bool utf8_is_control(uint32_t codepoint)
{
    return codepoint < 0x20 || (codepoint >= 0x7F && codepoint <= 0x9F) ||
           (codepoint >= 0x2028 && codepoint <= 0x202E) ||
           (codepoint >= 0x2066 && codepoint <= 0x2069) || codepoint == 0xFFFE ||
           codepoint == 0xFFFF;
}

static bool is_printable_ascii(char c)
{
    return c >= ' ' && c <= '~';
}

char *utf8_printable(struct text text)
{
    struct buf clean = {0};
    buf_add(&clean, eat_while(&text, is_printable_ascii));
    while (text.len) {
        uint32_t codepoint = utf8_next(&text);
        if (codepoint == '\t' || codepoint == '\n' || codepoint == '\r')
            codepoint = ' ';
        utf8_add(&clean, utf8_is_control(codepoint) ? UTF8_REPLACEMENT : codepoint);
    }
    return buf_take(&clean);
}

int utf8_columns(uint32_t codepoint)
{
    /* wcwidth knows nothing beyond ASCII outside a UTF-8 locale. */
    int columns = codepoint < 0x300 ? 1 : wcwidth((wchar_t)codepoint);
    return columns < 0 ? 1 : columns;
}
