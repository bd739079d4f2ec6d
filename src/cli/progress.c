#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/console.h"

#define DRAW_EVERY_NS (250 * NS_PER_MS)

static struct label time_left(const struct progress *progress)
{
    if (progress->due_ns == TIME_NONE)
        return (struct label){""};
    double left_s = fmax((double)(progress->due_ns - monotonic_ns()) / 1e9, 1);
    return left_s < 100 ? label_printf(" (about %.0f s left)", left_s)
                        : label_printf(" (about %.0f min left)", left_s / 60);
}

static void draw(struct progress *progress)
{
    struct look look = console_look(&(struct options){.colour = CHOICE_NEVER}, STDERR_FILENO);
    struct label left = time_left(progress);
    struct grid grid;
    grid_init(&grid, look.width - 1, 1, look.charset);
    struct canvas line = grid_canvas(&grid);
    int end = canvas_text(canvas_part(line, 0, 0, line.width - (int)strlen(left.text), 1), 0, 0,
                          buf_string(&progress->step), INK_PLAIN);
    canvas_text(line, end, 0, left.text, INK_PLAIN);
    struct buf text = {0};
    grid_write_text(&text, &grid, COLOUR_NONE);
    struct text row = eat_field(&(struct text){buf_string(&text), text.len}, '\n');
    fprintf(stderr, "\r%.*s\033[K", TEXT_ARG(row));
    buf_free(&text);
    grid_free(&grid);
    progress->is_drawn = true;
    progress->next_draw_ns = monotonic_ns() + DRAW_EVERY_NS;
}

void progress_step(struct progress *progress, double left_s, const char *format, ...)
{
    buf_truncate(&progress->step, 0);
    va_list args;
    va_start(args, format);
    buf_vprintf(&progress->step, format, args);
    va_end(args);
    progress->due_ns = isnan(left_s) ? TIME_NONE : monotonic_ns() + (int64_t)(left_s * 1e9);
    if (console_can_redraw(STDERR_FILENO))
        draw(progress);
    else
        complain_printf("%s%s", buf_string(&progress->step), time_left(progress).text);
}

void progress_tick(void *context)
{
    struct progress *progress = context;
    if (progress->is_drawn && monotonic_ns() >= progress->next_draw_ns)
        draw(progress);
}

void progress_clear(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

void progress_show_failure(struct progress *progress, const char *name,
                           const struct outcome *outcome)
{
    enum { LINES_MAX = 8 };
    struct text all = buf_text(&outcome->last_output);
    while (text_ends(all, "\n"))
        all.len--;
    struct text before = all;
    for (int i = 0; i < LINES_MAX && before.len; i++)
        before = text_through_last(text_head(before, before.len - 1), '\n');
    struct text last = text_drop(all, before.len);
    progress_clear(progress);
    complain_printf("%s ended with %s%s%.*s", name, format_status(outcome->execution.status).text,
                    last.len ? ". Its last lines:\n" : "", TEXT_ARG(last));
}

bool progress_finish(struct progress *progress, struct runner *runner, const char *save_path,
                     struct error *err)
{
    progress_clear(progress);
    buf_free(&progress->step);
    const char *earlier_path = runner_earlier_path(runner);
    if (runner_has_saved(runner))
        complain_printf("the runs are in %s%s%s; compare them with: gcplot diff %s", save_path,
                        earlier_path ? ", and what it held is now " : "",
                        earlier_path ? earlier_path : "", save_path);
    return runner_close(runner, err);
}
