#include "record/hooks/spool_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { LINES_BETWEEN_LOOKS = 256, STATM_BYTES = 160, LINE_BYTES = 512 };

struct field {
    char text[32];
};

static struct field format_count(ssize_t count)
{
    struct field field = {"-1"};
    if (count >= 0)
        snprintf(field.text, sizeof field.text, "%zx", (size_t)count);
    return field;
}

/* Not with %f, whose decimal point is the program's to choose. */
static struct field format_time(struct timespec time)
{
    struct field field;
    snprintf(field.text, sizeof field.text, "%lld.%09ld", (long long)time.tv_sec, time.tv_nsec);
    return field;
}

static struct field format_duration(double duration_s)
{
    if (!(duration_s >= 0 && duration_s < 1e9))
        return format_count(ABSENT);
    double rounded_s = duration_s + 0.5e-9;
    long whole_s = (long)rounded_s;
    return format_time((struct timespec){whole_s, (long)((rounded_s - (double)whole_s) * 1e9)});
}

/* Leaves text empty if it cannot be read. */
static void read_statm(struct kept_file *statm, pid_t pid, char text[static STATM_BYTES])
{
    /* After a fork, it is still the parent's. */
    if (statm->opener != pid)
        kept_file_release(statm);
    ssize_t length = 0;
    int fd = kept_file_borrow(statm);
    if (fd >= 0) {
        length = pread(fd, text, STATM_BYTES - 1, 0);
        kept_file_give_back(statm, fd);
    }
    text[length > 0 ? length : 0] = '\0';
}

/* gcplot holds a lock on the spool. Unlike its name, that shows after a chroot or a SIGKILL too. */
static bool has_lost_reader(int spool_fd)
{
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(spool_fd, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

/* A further name needs neither a descriptor nor room on the disk. */
static void report_loss(const char *spool_path, pid_t pid)
{
    char name[PATH_MAX];
    int length = snprintf(name, sizeof name, "%s-lost-%ld", spool_path, (long)pid);
    if (length > 0 && length < PATH_MAX)
        (void)!link(spool_path, name);
}

/* A process that outlives the recording must not fill the disk, nor stay slow. */
static bool append(struct spool_writer *writer, const char *line, size_t length)
{
    bool is_written = false;
    int fd = kept_file_borrow(&writer->spool);
    if (fd >= 0) {
        is_written = write(fd, line, length) == (ssize_t)length;
        writer->is_over = ++writer->line_count % LINES_BETWEEN_LOOKS == 0 && has_lost_reader(fd);
        kept_file_give_back(&writer->spool, fd);
    } else {
        writer->is_over = errno == ENOENT;
    }
    if (writer->is_over)
        spool_writer_close(writer);
    return is_written;
}

void spool_writer_open(struct spool_writer *writer, const char *path)
{
    *writer =
        (struct spool_writer){.spool = {.path = path, .flags = O_WRONLY | O_APPEND | O_NOFOLLOW},
                              .statm = {.path = "/proc/self/statm", .flags = O_RDONLY}};
    /* Before the program can change its user or its root. */
    kept_file_open(&writer->spool);
    kept_file_open(&writer->statm);
}

void spool_writer_add(struct spool_writer *writer, const struct gc_line *line)
{
    pid_t pid = getpid();
    char statm[STATM_BYTES];
    read_statm(&writer->statm, pid, statm);
    char text[LINE_BYTES];
    int length =
        snprintf(text, sizeof text, "gc %x %s %s %s %x %s %s %s %s %s %s\n", (unsigned)pid,
                 format_count(line->serial).text, format_time(line->stop).text,
                 format_time(line->start).text, (unsigned)line->finalizing,
                 format_count(line->examined).text, format_duration(line->own_duration_s).text,
                 format_count(line->generation).text, format_count(line->collected).text,
                 format_count(line->uncollectable).text, statm);
    if (length <= 0 || length >= LINE_BYTES || !append(writer, text, (size_t)length))
        report_loss(writer->spool.path, pid);
}

void spool_writer_close(struct spool_writer *writer)
{
    kept_file_release(&writer->spool);
    kept_file_release(&writer->statm);
}
