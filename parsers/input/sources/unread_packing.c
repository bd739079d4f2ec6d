#include "parsers/input/sources/unread_packing.h"

#include "base/mem.h"

#define MAGIC(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const struct {
    struct text magic;
    const char *description;
} packings[] = {
    {MAGIC("7z\xBC\xAF\x27\x1C"), "a 7z archive; unpack it with 7z"},
    {MAGIC("Rar!\x1A\x07"), "a rar archive; unpack it with unrar"},
    {MAGIC("MSCF\0\0\0\0"), "a cab archive; unpack it with cabextract"},
    {MAGIC("hsqs"), "a squashfs image; unpack it with unsquashfs"},
    {MAGIC("LZIP\x01"), "packed with lzip; unpack it with lzip -d"},
    {MAGIC("\x89LZO\0"), "packed with lzop; unpack it with lzop -d"},
    {MAGIC("LRZI\0"), "packed with lrzip; unpack it with lrzip -d"},
    {MAGIC("\x1F\x9D"), "packed with compress (.Z); unpack it with uncompress"},
    {MAGIC("\x5D\0\0"), "packed with lzma; unpack it with xz -d"},
    {MAGIC("\x02\x21\x4C\x18"), "in lz4's legacy format; unpack it with lz4 -d"},
    {MAGIC("mozLz40\0"), "in Mozilla's lz4 format; unpack it"},
    {MAGIC("LZ4Block"), "in lz4-java's block format; unpack it"},
    {MAGIC("\xFF\x06\0\0sNaPpY"), "packed with snappy; unpack it with snzip -d"},
    {MAGIC("\x82SNAPPY\0"), "packed with snappy-java; unpack it with snzip -d"},
    {MAGIC("\xFF\x06\0\0S2sTwO"), "packed with s2; unpack it with s2d"},
    {MAGIC("bvx2"), "packed with lzfse; unpack it with lzfse -decode"},
    {MAGIC("\x78\x01"), "a bare zlib stream; unpack it with pigz -dz"},
    {MAGIC("\x78\x9C"), "a bare zlib stream; unpack it with pigz -dz"},
    {MAGIC("\x78\xDA"), "a bare zlib stream; unpack it with pigz -dz"},
    {MAGIC("PAR1\x15"), "a Parquet table; export its messages as text"},
    {MAGIC("LPKSHHRH"), "a systemd journal; print it with journalctl --file"},
};

const char *unread_packing(struct text head, const char *file_name)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        if (text_same(text_head(head, packings[i].magic.len), packings[i].magic))
            return packings[i].description;
    }
    /* This one has no magic number. */
    if (text_ends(text_of(file_name), ".br"))
        return "packed with brotli; unpack it with brotli -d";
    return NULL;
}
