#include "parsers/input/sources/decompress.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/number.h"
#include "parsers/input/sources/codec.h"

struct decompressor {
    struct stream *in;
    const struct codec *codec;
    void *decoder; /* NULL between members */
};

/* Whether another compressed member follows, as after "cat a.gz b.gz". Skips any NUL padding. */
static bool member_follows(struct stream *in, const char *magic)
{
    while (stream_peek(in, 1).len && text_first(stream_buffered(in)) == '\0')
        stream_skip(in, 1);
    if (!magic)
        return stream_buffered(in).len > 0;
    /* The file may be cut off inside the magic. */
    struct text head = text_head(stream_peek(in, strlen(magic)), strlen(magic));
    return head.len && memcmp(head.ptr, magic, head.len) == 0;
}

static void report_failure(const char *name, enum step_result result, const char *reason,
                           struct error *err)
{
    struct label detail = reason ? label_printf(" (%s)", reason) : (struct label){""};
    if (result == STEP_CORRUPT)
        fail(err, "the %s data is corrupt%s, so no figure from it is certain", name, detail.text);
    else
        fail(err, "cannot unpack it%s; unpack it with %s first", detail.text, name);
}

/* Decodes the buffered input, or reads more if the decoder can make no progress with it. */
static void step(struct decompressor *self, struct flow *flow, struct stream_fault *fault)
{
    const struct codec *codec = self->codec;
    size_t room = flow->room;
    flow->in = stream_buffered(self->in);
    enum step_result result = codec->step(self->decoder, flow);
    size_t used = stream_buffered(self->in).len - flow->in.len;
    stream_skip(self->in, used);
    if (result == STEP_ENDED) {
        codec->destroy(self->decoder);
        self->decoder = NULL;
    } else if (result != STEP_GOING) {
        report_failure(codec->name, result, flow->reason, &fault->error);
    } else if (used == 0 && flow->room == room && !stream_fill(self->in)) {
        stream_fault_cut_off(fault, self->in,
                             label_printf("the %s data is cut off", codec->name).text);
    }
}

static size_t read_contents(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct decompressor *self = context;
    struct flow flow = {.room = room};
    flow.out = into;
    while (flow.room == room && !failed(&fault->error)) {
        if (!self->decoder && !member_follows(self->in, self->codec->magic)) {
            stream_fault_cut_off(fault, self->in, NULL);
            break;
        }
        if (!self->decoder)
            self->decoder = self->codec->create();
        step(self, &flow, fault);
    }
    return room - flow.room;
}

static void close_contents(void *context)
{
    struct decompressor *self = context;
    if (self->decoder)
        self->codec->destroy(self->decoder);
    free(self);
}

bool decompress_open(struct stream *in, struct stream *contents)
{
    const struct codec *codec = codec_for(stream_buffered(in));
    if (!codec)
        return false;
    struct decompressor *self = mem_zeroed(1, sizeof *self);
    *self = (struct decompressor){.in = in, .codec = codec};
    stream_open(contents, (struct stream_source){read_contents, close_contents, self});
    return true;
}
