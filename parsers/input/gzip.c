#include "parsers/input/gzip.h"

#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

#include "base/mem.h"

#define GZIP_MAGIC "\x1F\x8B"

struct gzip {
    struct stream *in;
    z_stream zlib;
    bool between_members;
};

/* Concatenated members are one file. Anything else after a member is padding. */
static bool start_next_member(struct gzip *gzip)
{
    if (!text_starts(stream_peek(gzip->in, 2), GZIP_MAGIC))
        return false;
    gzip->between_members = false;
    return inflateReset(&gzip->zlib) == Z_OK;
}

static int inflate_buffered(struct gzip *gzip)
{
    struct text input = stream_buffered(gzip->in);
    gzip->zlib.next_in = (const Bytef *)input.ptr;
    gzip->zlib.avail_in = (uInt)input.len;
    int status = inflate(&gzip->zlib, Z_NO_FLUSH);
    stream_skip(gzip->in, input.len - gzip->zlib.avail_in);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    return status;
}

static size_t read_gzip(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct gzip *gzip = context;
    gzip->zlib.next_out = (Bytef *)into;
    gzip->zlib.avail_out = (uInt)room;
    while (gzip->zlib.avail_out == room && !failed(&fault->error)) {
        if (gzip->between_members && !start_next_member(gzip)) {
            stream_fault_cut_off(fault, gzip->in, NULL);
            break;
        }
        int status = inflate_buffered(gzip);
        gzip->between_members = status == Z_STREAM_END;
        if (status == Z_BUF_ERROR && !stream_fill(gzip->in)) {
            stream_fault_cut_off(fault, gzip->in, "the gzip data is cut off");
        } else if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            fail(&fault->error, "the gzip data is corrupt (%s), so no figure from it is certain",
                 gzip->zlib.msg ? gzip->zlib.msg : "no reason given");
        }
    }
    return room - gzip->zlib.avail_out;
}

static void close_gzip(void *context)
{
    struct gzip *gzip = context;
    inflateEnd(&gzip->zlib);
    free(gzip);
}

bool gzip_open(struct stream *in, struct stream *contents)
{
    enum { GZIP_WRAPPER = 16 };
    if (!text_starts(stream_buffered(in), GZIP_MAGIC))
        return false;
    struct gzip *gzip = mem_zeroed(1, sizeof *gzip);
    gzip->in = in;
    if (inflateInit2(&gzip->zlib, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        mem_exhausted();
    stream_open(contents, (struct stream_source){read_gzip, close_gzip, gzip});
    return true;
}
