/* Buffered bytes from anywhere, so that format code knows nothing of files, pipes or gzip. */
#ifndef GCPLOT_PARSERS_INPUT_STREAM_H
#define GCPLOT_PARSERS_INPUT_STREAM_H

#include <stdint.h>

#include "base/error.h"

/* Why a stream ended early. The reader reports it; a parser only sees the end. */
struct stream_fault {
    struct error error;
    bool cut_off; /* what came before is sound */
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

/* Buffers more, keeping what is there. False at the end. */
bool stream_fill(struct stream *stream);

/* stream_buffered, with at least `wanted` bytes unless the stream ends first. */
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

/* For a decoder whose input has ended: passes on that stream's fault, or else reports `message`. */
void stream_fault_cut_off(struct stream_fault *fault, const struct stream *in, const char *message);

#endif
