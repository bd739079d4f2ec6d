#include "record/descendant.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"

/* Numbered as in proc(5). */
enum stat_field { STAT_STATE = 3, STAT_THREADS = 20, STAT_START_TICKS = 22 };

/* Empty if it cannot be read. */
static struct label read_stat(int64_t pid, enum stat_field wanted)
{
    struct buf line = {0};
    int fd = open(label_printf("/proc/%" PRId64 "/stat", pid).text, O_RDONLY | O_CLOEXEC);
    if (fd != NO_FD)
        fd_read(fd, &line);
    fd_close(&fd);
    /* The program's name comes before, and may hold anything. */
    const char *name_end = text_find_last(buf_text(&line), ") ");
    struct text rest = name_end ? text_between(name_end + 2, line.ptr + line.len) : text_of("");
    for (enum stat_field field = STAT_STATE; field < wanted; field++)
        eat_field(&rest, ' ');
    struct text field = eat_field(&rest, ' ');
    struct label value = label_printf("%.*s", TEXT_ARG(field));
    buf_free(&line);
    return value;
}

bool descendant_is_running(int64_t pid)
{
    /* The state is the first thread's, which may end before the others. */
    if (read_stat(pid, STAT_STATE).text[0] == 'Z')
        return strcmp(read_stat(pid, STAT_THREADS).text, "1") > 0;
    return kill((pid_t)pid, 0) == 0 || errno != ESRCH;
}

bool descendant_changed_user(int64_t pid)
{
    struct stat status;
    return stat(label_printf("/proc/%" PRId64, pid).text, &status) == 0 &&
           status.st_uid != geteuid() && status.st_uid != 0;
}

int64_t descendant_begin_ns(int64_t pid, int64_t guess_ns)
{
#ifdef CLOCK_BOOTTIME
    struct label field = read_stat(pid, STAT_START_TICKS);
    struct text digits = text_of(field.text);
    uint64_t ticks = 0;
    struct timespec up;
    int64_t tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);
    if (!eat_u64(&digits, &ticks) || ticks == 0 || ticks > (uint64_t)(TIME_MAX / tick_ns) ||
        clock_gettime(CLOCK_BOOTTIME, &up) != 0)
        return guess_ns;
    int64_t boot_ns = monotonic_ns() - ((int64_t)up.tv_sec * NS_PER_S + up.tv_nsec);
    int64_t earliest_ns = boot_ns + (int64_t)ticks * tick_ns;
    if (guess_ns < earliest_ns)
        return earliest_ns;
    return guess_ns > earliest_ns + tick_ns ? earliest_ns + tick_ns : guess_ns;
#else
    (void)pid;
    return guess_ns;
#endif
}
