#include "record/tap.h"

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

enum { PENDING_BYTES_MAX = 1024 * 1024, LAST_READS_MAX = 64 };

static bool open_terminal(struct tap *tap)
{
    struct termios modes;
    struct winsize size;
    if (tcgetattr(STDERR_FILENO, &modes) != 0)
        return false;
    tap->fd = posix_openpt(O_RDWR | O_NOCTTY);
    if (tap->fd != NO_FD && grantpt(tap->fd) == 0 && unlockpt(tap->fd) == 0 && ptsname(tap->fd))
        tap->child_fd = open(ptsname(tap->fd), O_RDWR | O_NOCTTY);
    if (tap->child_fd == NO_FD) {
        fd_close(&tap->fd);
        return false;
    }
    /* The real terminal will translate line ends. */
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(tap->child_fd, TCSANOW, &modes);
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(tap->child_fd, TIOCSWINSZ, &size);
    return true;
}

bool tap_open(struct tap *tap, struct sieve sieve, struct error *err)
{
    *tap = (struct tap){.fd = NO_FD, .child_fd = NO_FD, .sieve = sieve};
    if (!open_terminal(tap)) {
        int ends[2];
        if (pipe(ends) != 0)
            return fail(err, "cannot make a pipe: %s", strerror(errno));
        tap->fd = ends[0];
        tap->child_fd = ends[1];
    }
    fcntl(tap->fd, F_SETFL, O_NONBLOCK);
    fcntl(tap->fd, F_SETFD, FD_CLOEXEC);
    fcntl(tap->child_fd, F_SETFD, FD_CLOEXEC);
    return true;
}

void tap_follow(struct tap *tap, int fd, struct sieve sieve)
{
    *tap = (struct tap){.fd = fd, .child_fd = NO_FD, .is_file = true, .sieve = sieve};
}

static bool is_overdue(const struct tap *tap, struct text start, int64_t now_ns)
{
    const struct sieve *sieve = &tap->sieve;
    int64_t waited_ns = now_ns - tap->pending_since_ns;
    if (tap->fd == NO_FD || start.len > PENDING_BYTES_MAX || waited_ns > LOG_WAIT_NS)
        return true;
    return waited_ns > PROMPT_WAIT_NS &&
           !(sieve->awaits_rest && sieve->awaits_rest(sieve->context, start));
}

static struct text own_part(const struct tap *tap, struct text start)
{
    return tap->sieve.own_part ? tap->sieve.own_part(tap->sieve.context, start) : start;
}

bool tap_serve(struct tap *tap)
{
    bool was_empty = tap->pending.len == 0;
    enum fd_read_result result = tap->fd == NO_FD ? FD_ENDED : fd_read(tap->fd, &tap->pending);
    int64_t now_ns = monotonic_ns();
    if (result == FD_ENDED && !tap->is_file)
        fd_close(&tap->fd);
    struct buf own = {0};
    struct text rest = buf_text(&tap->pending);
    while (text_contains(rest, "\n"))
        tap->sieve.take_line(tap->sieve.context, &rest, now_ns, &own);
    if (was_empty || rest.len < tap->pending.len)
        tap->pending_since_ns = now_ns;
    if (rest.len && is_overdue(tap, rest, now_ns)) {
        buf_add(&own, own_part(tap, rest));
        rest.len = 0;
    }
    buf_keep_rest(&tap->pending, rest);
    /* If no one reads gcplot's stderr any more, the recording goes on all the same. */
    fd_write(STDERR_FILENO, buf_text(&own));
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

void tap_close(struct tap *tap)
{
    fd_close(&tap->child_fd);
    for (int i = 0; i < LAST_READS_MAX && tap_serve(tap); i++)
        continue;
    fd_write(STDERR_FILENO, own_part(tap, buf_text(&tap->pending)));
    buf_free(&tap->pending);
    if (tap->fd != NO_FD && !tap->is_file)
        leave_relay(tap->fd);
    fd_close(&tap->fd);
}
