/* Buffered bytes from anywhere, so that format code knows nothing of files, pipes or gzip. */
#ifndef GCPLOT_PARSERS_INPUT_STREAM_H
#define GCPLOT_PARSERS_INPUT_STREAM_H

#include <stdint.h>

#include "base/error.h"

/* Why a stream ended early. The reader reports it; a parser only sees the end. */
struct stream_fault {
    struct error error;
    bool cut_off; /* the input is incomplete, but what was read can be trusted */
};

struct stream_source {
    /* Returns at least one byte, as soon as it has any, or 0 at the end or on a fault. */
    size_t (*read)(void *context, char *into, size_t room, struct stream_fault *fault);
    void (*close)(void *context); /* optional */
    void *context;
};

struct stream {
    struct stream_source source;
    char *buffer;
    size_t begin;
    size_t end;
    size_t capacity;
    uint64_t offset; /* of the first buffered byte */
    bool ended;
    struct stream_fault fault;
};

void stream_open(struct stream *stream, struct stream_source source);

/* Reads from *bytes, which it moves along; both must outlive the stream. */
void stream_open_memory(struct stream *stream, struct text *bytes);

void stream_close(struct stream *stream);

/* What has been read and not yet skipped. Valid until the next stream_fill or stream_peek. */
static inline struct text stream_buffered(const struct stream *stream)
{
    return (struct text){stream->buffer + stream->begin, stream->end - stream->begin};
}

/* Reads more into the buffer, keeping what is there. Returns false at the end of the stream. */
bool stream_fill(struct stream *stream);

/* Like stream_buffered, but first reads until `wanted` bytes are there or the stream ends. */
static inline struct text stream_peek(struct stream *stream, size_t wanted)
{
    while (stream->end - stream->begin < wanted && stream_fill(stream))
        continue;
    return stream_buffered(stream);
}

/* count must not exceed what is buffered. */
static inline void stream_skip(struct stream *stream, size_t count)
{
    stream->begin += count;
    stream->offset += count;
}

/*
 * A decoder calls this when its input, `in`, has ended. If `in` has a fault, it is copied to
 * *fault. Otherwise `message`, unless it is NULL, is reported as a cut-off.
 */
void stream_fault_cut_off(struct stream_fault *fault, const struct stream *in, const char *message);

#endif
