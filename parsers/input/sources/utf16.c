#include "parsers/input/sources/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"

struct utf16 {
    struct stream *in;
    iconv_t converter;
    bool big_endian;
    bool at_line_start;
    bool has_ended; /* the UTF-16 has ended, and the rest of the file is UTF-8 */
};

static uint32_t unit_at(struct text bytes, size_t offset, bool big_endian)
{
    return (uint32_t)(unsigned char)bytes.ptr[offset + !big_endian] << 8 |
           (unsigned char)bytes.ptr[offset + big_endian];
}

/*
 * Whether the line that starts here is UTF-8, appended to the file by another program. A line of
 * UTF-16 never starts with so many bytes that are all ASCII text.
 */
static bool utf8_follows(struct stream *in)
{
    enum { PROOF_BYTES = 32 };
    for (size_t i = 0; i < PROOF_BYTES; i++) {
        struct text bytes = stream_peek(in, i + 1);
        if (bytes.len <= i)
            return i > 8;
        if ((unsigned char)bytes.ptr[i] < '\t' || (unsigned char)bytes.ptr[i] > '~')
            return false;
    }
    return true;
}

static size_t pass_through(struct stream *in, char *into, size_t room, struct stream_fault *fault)
{
    struct text bytes = text_head(stream_peek(in, 1), room);
    memcpy(into, bytes.ptr, bytes.len);
    stream_skip(in, bytes.len);
    if (bytes.len == 0)
        stream_fault_cut_off(fault, in, NULL);
    return bytes.len;
}

/*
 * Converts buffered input into *out, at most to the end of the line, because the next line may be
 * UTF-8. Returns false if no whole character is buffered. *room must be at least 4.
 */
static bool convert_some(struct utf16 *utf16, char **out, size_t *room)
{
    enum { STEP_BYTES = 256 };
    struct text bytes = text_head(stream_buffered(utf16->in), STEP_BYTES);
    size_t left = 0;
    for (bool ends_line = false; !ends_line && left + 2 <= bytes.len; left += 2)
        ends_line = unit_at(bytes, left, utf16->big_endian) == '\n';
    char *from = (char *)bytes.ptr;
    bool stopped = iconv(utf16->converter, &from, &left, out, room) == (size_t)-1;
    size_t used = (size_t)(from - bytes.ptr);
    if (stopped && used == 0 && errno == EILSEQ) {
        size_t len = utf8_encode(UTF8_REPLACEMENT, *out);
        *out += len;
        *room -= len;
        used = 2;
    }
    if (used)
        utf16->at_line_start = unit_at(bytes, used - 2, utf16->big_endian) == '\n';
    stream_skip(utf16->in, used);
    return used > 0;
}

static size_t read_utf16(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct utf16 *utf16 = context;
    char *out = into;
    while (room >= 4) {
        if (utf16->at_line_start && !utf16->has_ended && stream_buffered(utf16->in).len >= 2)
            utf16->has_ended = utf8_follows(utf16->in);
        if (!utf16->has_ended && convert_some(utf16, &out, &room))
            continue;
        if (out > into)
            break;
        if (utf16->has_ended)
            return pass_through(utf16->in, into, room, fault);
        if (!stream_fill(utf16->in)) {
            stream_fault_cut_off(fault, utf16->in, NULL);
            break;
        }
    }
    return (size_t)(out - into);
}

static void close_utf16(void *context)
{
    struct utf16 *utf16 = context;
    iconv_close(utf16->converter);
    free(utf16);
}

static bool try_converter(struct utf16 *utf16, const char *big, const char *little)
{
    utf16->converter = iconv_open("UTF-8", utf16->big_endian ? big : little);
    return (intptr_t)utf16->converter != -1;
}

/*
 * glibc loads its UTF-16 converter from a module, which a small container may lack and a static
 * program cannot safely load. UCS-2 is built in, and differs only in lacking what is above U+FFFF.
 */
static void open_converter(struct utf16 *utf16)
{
#ifndef GCPLOT_STATIC
    if (try_converter(utf16, "UTF-16BE", "UTF-16LE"))
        return;
#endif
    if (!try_converter(utf16, "UCS-2BE", "UCS-2LE"))
        mem_exhausted();
}

/* Recognises UTF-16 without a byte order mark: logs start in ASCII, so every other byte is NUL. */
static bool starts_as_ascii(struct text head, bool big_endian)
{
    enum { UNITS = 8 };
    for (size_t i = 0; i < UNITS; i++) {
        uint32_t unit = head.len >= 2 * i + 2 ? unit_at(head, 2 * i, big_endian) : 0;
        if (unit < '\t' || unit > '~')
            return false;
    }
    return true;
}

bool utf16_open(struct stream *in, struct stream *utf8)
{
    struct text head = stream_buffered(in);
    if (head.len >= 2 && (head.ptr[0] == '\0') != (head.ptr[1] == '\0'))
        head = stream_peek(in, 16);
    bool big_endian = text_starts(head, "\xFE\xFF") || starts_as_ascii(head, true);
    if (!big_endian && !text_starts(head, "\xFF\xFE") && !starts_as_ascii(head, false))
        return false;
    struct utf16 *utf16 = mem_zeroed(1, sizeof *utf16);
    *utf16 = (struct utf16){.in = in, .big_endian = big_endian};
    open_converter(utf16);
    stream_open(utf8, (struct stream_source){read_utf16, close_utf16, utf16});
    return true;
}
