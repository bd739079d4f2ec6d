#include "runner/stderr_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"

/* How long an unfinished line is held: a prompt must show, but a log line may take two writes. */
#define PROMPT_WAIT_NS (20 * NS_PER_MS)
#define LOG_WAIT_NS (2 * NS_PER_S)

enum { PENDING_BYTES_MAX = 1024 * 1024, LAST_READS_MAX = 64, KEPT_BYTES = 2048 };

static bool open_terminal(struct stderr_relay *relay)
{
    struct termios modes;
    struct winsize size;
    if (tcgetattr(STDERR_FILENO, &modes) != 0)
        return false;
    relay->fd = posix_openpt(O_RDWR | O_NOCTTY);
    if (relay->fd != NO_FD && grantpt(relay->fd) == 0 && unlockpt(relay->fd) == 0 &&
        ptsname(relay->fd))
        relay->child_fd = open(ptsname(relay->fd), O_RDWR | O_NOCTTY);
    if (relay->child_fd == NO_FD) {
        fd_close(&relay->fd);
        return false;
    }
    /* The real terminal will translate line ends. */
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(relay->child_fd, TCSANOW, &modes);
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(relay->child_fd, TIOCSWINSZ, &size);
    return true;
}

bool relay_open(struct stderr_relay *relay, struct log_filter filter, struct buf *kept,
                struct error *err)
{
    *relay = (struct stderr_relay){.fd = NO_FD, .child_fd = NO_FD, .filter = filter, .kept = kept};
    if (kept || !open_terminal(relay)) {
        int ends[2];
        if (pipe(ends) != 0)
            return fail(err, "cannot make a pipe: %s", strerror(errno));
        relay->fd = ends[0];
        relay->child_fd = ends[1];
    }
    fcntl(relay->fd, F_SETFL, O_NONBLOCK);
    fcntl(relay->fd, F_SETFD, FD_CLOEXEC);
    fcntl(relay->child_fd, F_SETFD, FD_CLOEXEC);
    return true;
}

void relay_follow(struct stderr_relay *relay, int fd, struct log_filter filter)
{
    *relay = (struct stderr_relay){.fd = fd, .child_fd = NO_FD, .is_file = true, .filter = filter};
}

static bool is_overdue(const struct stderr_relay *relay, struct text start, int64_t now_ns)
{
    const struct log_filter *filter = &relay->filter;
    int64_t waited_ns = now_ns - relay->pending_since_ns;
    if (relay->fd == NO_FD || start.len > PENDING_BYTES_MAX || waited_ns > LOG_WAIT_NS)
        return true;
    return waited_ns > PROMPT_WAIT_NS &&
           !(filter->awaits_rest && filter->awaits_rest(filter->context, start));
}

static struct text own_part(const struct stderr_relay *relay, struct text start)
{
    return relay->filter.own_part ? relay->filter.own_part(relay->filter.context, start) : start;
}

static void pass_on(const struct stderr_relay *relay, struct text bytes)
{
    if (!relay->kept) {
        /* If no one reads gcplot's stderr any more, the recording goes on all the same. */
        fd_write(STDERR_FILENO, bytes);
        return;
    }
    buf_add(relay->kept, bytes);
    if (relay->kept->len > KEPT_BYTES)
        buf_keep_rest(relay->kept, text_drop(buf_text(relay->kept), relay->kept->len - KEPT_BYTES));
}

bool relay_serve(struct stderr_relay *relay)
{
    bool was_empty = relay->pending.len == 0;
    enum fd_read_result result =
        relay->fd == NO_FD ? FD_ENDED : fd_read(relay->fd, &relay->pending);
    int64_t now_ns = monotonic_ns();
    if (result == FD_ENDED && !relay->is_file)
        fd_close(&relay->fd);
    struct buf own = {0};
    struct text rest = buf_text(&relay->pending);
    while (relay->filter.take_line && text_contains(rest, "\n"))
        relay->filter.take_line(relay->filter.context, &rest, now_ns, &own);
    if (was_empty || rest.len < relay->pending.len)
        relay->pending_since_ns = now_ns;
    if (rest.len && (!relay->filter.take_line || is_overdue(relay, rest, now_ns))) {
        buf_add(&own, own_part(relay, rest));
        rest.len = 0;
    }
    buf_keep_rest(&relay->pending, rest);
    pass_on(relay, buf_text(&own));
    buf_free(&own);
    return result == FD_READ;
}

/* Without a reader, the next write would kill the process that made it. */
static void leave_relay(int fd)
{
    enum { INHERITED_FDS_MAX = 256 };
    if (fork() != 0)
        return;
    for (int each = 0; each < INHERITED_FDS_MAX; each++) {
        if (each != fd && each != STDERR_FILENO)
            close(each);
    }
    signal(SIGTERM, SIG_DFL);
    fcntl(fd, F_SETFL, 0);
    struct buf bytes = {0};
    while (fd_read(fd, &bytes) != FD_ENDED && fd_write(STDERR_FILENO, buf_text(&bytes)))
        buf_truncate(&bytes, 0);
    _exit(0);
}

void relay_close(struct stderr_relay *relay)
{
    fd_close(&relay->child_fd);
    for (int i = 0; i < LAST_READS_MAX && relay_serve(relay); i++)
        continue;
    pass_on(relay, own_part(relay, buf_text(&relay->pending)));
    buf_free(&relay->pending);
    if (relay->fd != NO_FD && !relay->is_file && !relay->kept)
        leave_relay(relay->fd);
    fd_close(&relay->fd);
}
