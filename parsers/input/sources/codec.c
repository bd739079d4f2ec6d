#include "parsers/input/sources/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/mem.h"

#define GZIP_MAGIC "\x1F\x8B"
#define BZIP2_MAGIC "BZh"

static void advance(struct flow *flow, size_t in_left, size_t room_left)
{
    flow->in = text_drop(flow->in, flow->in.len - in_left);
    flow->out += flow->room - room_left;
    flow->room = room_left;
}

static bool is_gzip(struct text head)
{
    return text_starts(head, GZIP_MAGIC);
}

static void *gzip_create(void)
{
    enum { GZIP_WRAPPER = 16 };
    z_stream *zlib = mem_zeroed(1, sizeof *zlib);
    if (inflateInit2(zlib, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        mem_exhausted();
    return zlib;
}

static enum step_result gzip_step(void *decoder, struct flow *flow)
{
    z_stream *zlib = decoder;
    zlib->next_in = (const Bytef *)flow->in.ptr;
    zlib->avail_in = (uInt)flow->in.len;
    zlib->next_out = (Bytef *)flow->out;
    zlib->avail_out = (uInt)flow->room;
    int status = inflate(zlib, Z_NO_FLUSH);
    advance(flow, zlib->avail_in, zlib->avail_out);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    flow->reason = zlib->msg;
    if (status == Z_OK || status == Z_BUF_ERROR)
        return STEP_GOING;
    return status == Z_STREAM_END ? STEP_ENDED : STEP_CORRUPT;
}

static void gzip_destroy(void *decoder)
{
    inflateEnd(decoder);
    free(decoder);
}

static bool is_xz(struct text head)
{
    return text_starts(head, "\xFD\x37zXZ");
}

static void *xz_create(void)
{
    enum { MEMORY_MAX = 256 * 1024 * 1024 }; /* four times what xz -9 needs */
    lzma_stream *lzma = mem_zeroed(1, sizeof *lzma);
    if (lzma_stream_decoder(lzma, MEMORY_MAX, 0) != LZMA_OK)
        mem_exhausted();
    return lzma;
}

static enum step_result xz_step(void *decoder, struct flow *flow)
{
    lzma_stream *lzma = decoder;
    lzma->next_in = (const uint8_t *)flow->in.ptr;
    lzma->avail_in = flow->in.len;
    lzma->next_out = (uint8_t *)flow->out;
    lzma->avail_out = flow->room;
    lzma_ret status = lzma_code(lzma, LZMA_RUN);
    advance(flow, lzma->avail_in, lzma->avail_out);
    if (status == LZMA_MEM_ERROR)
        mem_exhausted();
    if (status == LZMA_OK || status == LZMA_BUF_ERROR)
        return STEP_GOING;
    if (status == LZMA_MEMLIMIT_ERROR)
        flow->reason = "it needs more than 256 MiB, which is the limit";
    if (status == LZMA_OPTIONS_ERROR || status == LZMA_MEMLIMIT_ERROR)
        return STEP_UNSUPPORTED;
    return status == LZMA_STREAM_END ? STEP_ENDED : STEP_CORRUPT;
}

static void xz_destroy(void *decoder)
{
    lzma_end(decoder);
    free(decoder);
}

static bool is_zstd(struct text head)
{
    /* pzstd starts with a skippable frame. */
    return text_starts(head, "\x28\xB5\x2F\xFD") || text_starts(head, "\x50\x2A\x4D\x18");
}

static void *zstd_create(void)
{
    ZSTD_DStream *zstd = ZSTD_createDStream();
    if (!zstd)
        mem_exhausted();
    return zstd;
}

static enum step_result zstd_step(void *decoder, struct flow *flow)
{
    ZSTD_inBuffer in = {flow->in.ptr, flow->in.len, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t status = ZSTD_decompressStream(decoder, &out, &in);
    advance(flow, in.size - in.pos, out.size - out.pos);
    if (!ZSTD_isError(status))
        return status == 0 ? STEP_ENDED : STEP_GOING;
    ZSTD_ErrorCode code = ZSTD_getErrorCode(status);
    if (code == ZSTD_error_memory_allocation)
        mem_exhausted();
    flow->reason = ZSTD_getErrorString(code);
    return code == ZSTD_error_frameParameter_windowTooLarge || code == ZSTD_error_dictionary_wrong
               ? STEP_UNSUPPORTED
               : STEP_CORRUPT;
}

static void zstd_destroy(void *decoder)
{
    ZSTD_freeDStream(decoder);
}

/* Plain text can start with "BZh" too, so bzip2's block marker or end marker must follow. */
static bool is_bzip2(struct text head)
{
    return eat(&head, BZIP2_MAGIC) && is_digit(text_first(head)) &&
           (text_starts(text_drop(head, 1), "1AY&SY") || text_starts(text_drop(head, 1), "\x17r"));
}

static void *bzip2_create(void)
{
    bz_stream *bzip2 = mem_zeroed(1, sizeof *bzip2);
    if (BZ2_bzDecompressInit(bzip2, 0, 0) != BZ_OK)
        mem_exhausted();
    return bzip2;
}

static enum step_result bzip2_step(void *decoder, struct flow *flow)
{
    bz_stream *bzip2 = decoder;
    bzip2->next_in = (char *)flow->in.ptr;
    bzip2->avail_in = (unsigned)flow->in.len;
    bzip2->next_out = flow->out;
    bzip2->avail_out = (unsigned)flow->room;
    int status = BZ2_bzDecompress(bzip2);
    advance(flow, bzip2->avail_in, bzip2->avail_out);
    if (status == BZ_MEM_ERROR)
        mem_exhausted();
    if (status == BZ_OK)
        return STEP_GOING;
    return status == BZ_STREAM_END ? STEP_ENDED : STEP_CORRUPT;
}

static void bzip2_destroy(void *decoder)
{
    BZ2_bzDecompressEnd(decoder);
    free(decoder);
}

static bool is_lz4(struct text head)
{
    return text_starts(head, "\x04\x22\x4D\x18");
}

static void *lz4_create(void)
{
    LZ4F_dctx *lz4 = NULL;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&lz4, LZ4F_VERSION)))
        mem_exhausted();
    return lz4;
}

static enum step_result lz4_step(void *decoder, struct flow *flow)
{
    size_t used = flow->in.len;
    size_t made = flow->room;
    size_t status = LZ4F_decompress(decoder, flow->out, &made, flow->in.ptr, &used, NULL);
    if (!LZ4F_isError(status)) {
        advance(flow, flow->in.len - used, flow->room - made);
        return status == 0 ? STEP_ENDED : STEP_GOING;
    }
    /* The shared library does not export its error codes, so the error's name is checked. */
    flow->reason = LZ4F_getErrorName(status);
    if (strstr(flow->reason, "allocation"))
        mem_exhausted();
    return STEP_CORRUPT;
}

static void lz4_destroy(void *decoder)
{
    LZ4F_freeDecompressionContext(decoder);
}

static const struct codec codecs[] = {
    {"gzip", is_gzip, GZIP_MAGIC, gzip_create, gzip_step, gzip_destroy},
    {"xz", is_xz, NULL, xz_create, xz_step, xz_destroy},
    {"zstd", is_zstd, NULL, zstd_create, zstd_step, zstd_destroy},
    {"bzip2", is_bzip2, BZIP2_MAGIC, bzip2_create, bzip2_step, bzip2_destroy},
    {"lz4", is_lz4, NULL, lz4_create, lz4_step, lz4_destroy},
};

const struct codec *codec_for(struct text head)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i].recognises(head))
            return &codecs[i];
    }
    return NULL;
}
