#include "parsers/input/stream.h"

#include <stdlib.h>

#include "base/mem.h"

/*
 * Reads get larger as more of the input is read. A small input then touches little memory, and a
 * large one comes in blocks that are big enough to share between threads.
 */
enum { FIRST_READ_BYTES = 128 * 1024, LARGEST_READ_BYTES = 2 * 1024 * 1024, READS_PER_INPUT = 8 };

static size_t read_bytes(const struct stream *stream)
{
    uint64_t share = stream->offset / READS_PER_INPUT;
    return share < LARGEST_READ_BYTES ? size_max((size_t)share, FIRST_READ_BYTES)
                                      : LARGEST_READ_BYTES;
}

void stream_open(struct stream *stream, struct stream_source source)
{
    *stream = (struct stream){.source = source};
    stream->buffer = mem_grow(NULL, &stream->capacity, FIRST_READ_BYTES, 1);
}

static size_t read_memory(void *context, char *into, size_t room, struct stream_fault *fault)
{
    (void)fault;
    struct text *bytes = context;
    struct text piece = text_head(*bytes, room);
    if (piece.len)
        memcpy(into, piece.ptr, piece.len);
    *bytes = text_drop(*bytes, piece.len);
    return piece.len;
}

void stream_open_memory(struct stream *stream, struct text *bytes)
{
    stream_open(stream, (struct stream_source){.read = read_memory, .context = bytes});
}

void stream_close(struct stream *stream)
{
    if (stream->source.close)
        stream->source.close(stream->source.context);
    free(stream->buffer);
    stream->buffer = NULL;
}

bool stream_fill(struct stream *stream)
{
    if (stream->ended)
        return false;
    if (stream->begin) {
        stream->end -= stream->begin;
        memmove(stream->buffer, stream->buffer + stream->begin, stream->end);
        stream->begin = 0;
    }
    size_t wanted = read_bytes(stream);
    stream->buffer =
        mem_grow(stream->buffer, &stream->capacity, stream->end + wanted - wanted / 8, 1);
    size_t room = size_min(stream->capacity - stream->end, wanted);
    size_t count = stream->source.read(stream->source.context, stream->buffer + stream->end, room,
                                       &stream->fault);
    stream->end += count;
    stream->ended = count == 0;
    return count > 0;
}

void stream_fault_cut_off(struct stream_fault *fault, const struct stream *in, const char *message)
{
    if (failed(&in->fault.error)) {
        *fault = in->fault;
    } else if (message) {
        fail(&fault->error, "%s", message);
        fault->cut_off = true;
    }
}
