#include "parsers/input/sources/utf16.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"

struct utf16 {
    struct stream *in;
    bool big_endian;
    bool at_line_start;
    bool has_ended; /* the rest of the file is UTF-8 */
};

static uint32_t unit_at(struct text bytes, size_t offset, bool big_endian)
{
    return (uint32_t)(unsigned char)bytes.ptr[offset + !big_endian] << 8 |
           (unsigned char)bytes.ptr[offset + big_endian];
}

static bool is_surrogate(uint32_t unit, uint32_t half)
{
    return (unit & 0xFC00) == half;
}

/* Returns the bytes used, or 0 if the character is not all there. */
static size_t decode(struct text bytes, bool big_endian, uint32_t *codepoint)
{
    if (bytes.len < 2)
        return 0;
    *codepoint = unit_at(bytes, 0, big_endian);
    if (!is_surrogate(*codepoint, 0xD800))
        return 2;
    if (bytes.len < 4)
        return 0;
    uint32_t low = unit_at(bytes, 2, big_endian);
    if (!is_surrogate(low, 0xDC00))
        return 2;
    *codepoint = 0x10000 + ((*codepoint & 0x3FF) << 10 | (low & 0x3FF));
    return 4;
}

/* UTF-8 that was appended: no line of UTF-16 starts with this many bytes of plain ASCII. */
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

static size_t read_utf16(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct utf16 *utf16 = context;
    size_t written = 0;
    while (written + 4 <= room) {
        uint32_t codepoint = 0;
        size_t used = decode(stream_buffered(utf16->in), utf16->big_endian, &codepoint);
        if (used && utf16->at_line_start && !utf16->has_ended)
            utf16->has_ended = utf8_follows(utf16->in);
        if (utf16->has_ended)
            return written ? written : pass_through(utf16->in, into, room, fault);
        if (used) {
            utf16->at_line_start = codepoint == '\n';
            stream_skip(utf16->in, used);
            written += utf8_encode(codepoint, into + written);
        } else if (written) {
            break;
        } else if (!stream_fill(utf16->in)) {
            stream_fault_cut_off(fault, utf16->in, NULL);
            break;
        }
    }
    return written;
}

/* Without a BOM: logs start in ASCII, so every other byte is NUL. */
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
    stream_open(utf8, (struct stream_source){read_utf16, free, utf16});
    return true;
}
