#include "parsers/input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mem.h"

static bool is_stdin(const struct file *file)
{
    return strcmp(file->path, "-") == 0;
}

static bool may_go_on(struct file *file)
{
    const struct read_monitor *monitor = file->monitor;
    if (!monitor || !monitor->wait || monitor->wait(monitor->context, &file->progress))
        return true;
    if (file->stopped)
        *file->stopped = true;
    return false;
}

static bool was_replaced(const struct file *file)
{
    struct stat opened;
    struct stat named;
    if (is_stdin(file) || fstat(file->progress.fd, &opened) != 0 || stat(file->path, &named) != 0)
        return false;
    /* After a rotation the writer may go on with the old file until it has begun the new one. */
    if (opened.st_ino != named.st_ino || opened.st_dev != named.st_dev)
        return named.st_size > 0;
    return (uint64_t)opened.st_size < file->progress.done_bytes;
}

/* Reads less where the bytes are slow to parse, so that the monitor gets its turn. */
static size_t pace(struct file *file, size_t room)
{
    enum { FEWEST_BYTES = 64 * 1024 };
    int64_t turn_ns = file->monitor ? file->monitor->turn_ns : 0;
    if (turn_ns == 0)
        return room;
    int64_t taken_ns = monotonic_ns() - file->last_read_ns;
    size_t bytes = file->last_read_bytes;
    if (taken_ns > turn_ns)
        bytes /= 2;
    else if (2 * taken_ns < turn_ns)
        bytes *= 2;
    return size_min(room, size_max(bytes, FEWEST_BYTES));
}

static size_t read_file(void *context, char *into, size_t room, struct stream_fault *fault)
{
    struct file *file = context;
    room = pace(file, room);
    while (may_go_on(file)) {
        ssize_t count = read(file->progress.fd, into, room);
        file->progress.caught_up = count == 0;
        if (count > 0) {
            file->progress.done_bytes += (uint64_t)count;
            file->last_read_bytes = (size_t)count;
            file->last_read_ns = monotonic_ns();
            return (size_t)count;
        }
        if (count == 0) {
            file->replaced = file->follow && !file->progress.is_pipe && was_replaced(file);
            if (!file->follow || file->progress.is_pipe || file->replaced)
                return 0;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = file->progress.fd, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            fail(&fault->error, "cannot read it: %s", strerror(errno));
            return 0;
        }
    }
    return 0;
}

static void close_file(void *context)
{
    struct file *file = context;
    if (!is_stdin(file))
        close(file->progress.fd);
}

bool file_open(struct file *file, struct stream *stream, struct error *err)
{
    int fd = is_stdin(file) ? STDIN_FILENO : open(file->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(err, "%s: cannot open it: %s", file->path, strerror(errno));
    file->replaced = false;
    file->progress = (struct read_progress){
        .path = file->path,
        .fd = fd,
        .total_bytes = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0,
        .is_pipe = !S_ISREG(status.st_mode),
    };
    if (S_ISDIR(status.st_mode)) {
        close_file(file);
        return fail(err, "%s: is a directory, not a file; name the files in it, as in %s%s*",
                    file->path, file->path, text_ends(text_of(file->path), "/") ? "" : "/");
    }
    stream_open(stream, (struct stream_source){read_file, close_file, file});
    return true;
}
