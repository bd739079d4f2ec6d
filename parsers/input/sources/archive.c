#include "parsers/input/sources/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"

struct members {
    struct archive *archive;
    struct stream *in;
    char *name;
    locale_t utf8; /* libarchive drops names that the current locale cannot encode; may be 0 */
    bool broken;   /* libarchive can go no further */
    struct stream_fault fault;
};

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct stream *in = context;
    struct text piece = stream_peek(in, 1);
    stream_skip(in, piece.len);
    *bytes = piece.ptr;
    return (la_ssize_t)piece.len;
}

/*
 * libarchive crashes, or exits with status 1, when one of its small allocations fails, so this
 * checks that there is memory for them. It also clears errno, which may be the only sign that a
 * large allocation has failed.
 */
static void prepare_for_call(void)
{
    enum { HEADROOM_BYTES = 1024 * 1024 };
    mem_require(HEADROOM_BYTES);
    errno = 0;
}

static void note_fault(struct members *members, struct stream_fault *fault)
{
    if (errno == ENOMEM || archive_errno(members->archive) == ENOMEM)
        mem_exhausted();
    const char *reason = archive_error_string(members->archive);
    if (members->in->ended)
        stream_fault_cut_off(fault, members->in, "the archive is cut off");
    else
        fail(&fault->error, "cannot unpack it: %s", reason ? reason : "the data is corrupt");
}

static struct archive_entry *next_entry(struct members *members)
{
    struct archive_entry *entry = NULL;
    prepare_for_call();
    locale_t own = uselocale(members->utf8);
    int status = members->broken ? ARCHIVE_EOF : archive_read_next_header(members->archive, &entry);
    uselocale(own);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        return entry;
    if (status != ARCHIVE_EOF)
        note_fault(members, &members->fault);
    members->broken = true;
    return NULL;
}

static size_t read_entry(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct members *members = context;
    if (members->broken) {
        *fault = members->fault;
        return 0;
    }
    errno = 0;
    la_ssize_t count = archive_read_data(members->archive, into, room);
    if (count >= 0)
        return (size_t)count;
    note_fault(members, fault);
    members->broken = count == ARCHIVE_FATAL;
    if (members->broken)
        members->fault = *fault;
    return 0;
}

static bool is_zip(struct text head)
{
    return text_starts(head, "PK\x03\x04");
}

bool members_recognised(struct text head)
{
    enum { TAR_MAGIC_OFFSET = 257 };
    return is_zip(head) || (text_starts(text_drop(head, TAR_MAGIC_OFFSET), "ustar") &&
                            memchr(head.ptr, '\0', TAR_MAGIC_OFFSET));
}

struct members *members_open(struct stream *in)
{
    struct members *members = mem_zeroed(1, sizeof *members);
    members->in = in;
    members->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    prepare_for_call();
    struct archive *archive = members->archive = archive_read_new();
    if (!archive)
        mem_exhausted();
    int status = is_zip(stream_buffered(in)) ? archive_read_support_format_zip_streamable(archive)
                                             : archive_read_support_format_tar(archive);
    if (status != ARCHIVE_OK || archive_read_open(archive, in, NULL, supply, NULL) != ARCHIVE_OK) {
        note_fault(members, &members->fault);
        members->broken = true;
    }
    return members;
}

bool members_next(struct members *members, const char **name, struct stream *contents)
{
    struct archive_entry *entry = next_entry(members);
    while (entry && archive_entry_filetype(entry) != AE_IFREG)
        entry = next_entry(members);
    if (!entry)
        return false;
    const char *path = archive_entry_pathname(entry);
    free(members->name);
    members->name = utf8_printable(text_of(path ? path : "?"));
    *name = members->name;
    stream_open(contents, (struct stream_source){.read = read_entry, .context = members});
    return true;
}

const struct stream_fault *members_fault(const struct members *members)
{
    return &members->fault;
}

void members_close(struct members *members)
{
    archive_read_free(members->archive);
    if (members->utf8)
        freelocale(members->utf8);
    free(members->name);
    free(members);
}
