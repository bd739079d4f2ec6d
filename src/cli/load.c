#include "cli/load.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/mem.h"
#include "cli/console.h"

#define PROGRESS_AFTER_NS (500 * NS_PER_MS)
#define PROGRESS_EVERY_NS (100 * NS_PER_MS)
enum { FOLLOW_PAUSE_MS = 200 };

static volatile sig_atomic_t asked_to_stop;

static void on_stop(int signal_number)
{
    (void)signal_number;
    asked_to_stop = 1;
}

struct label loader_progress(const struct loader *loader, const struct read_progress *progress)
{
    struct label done = format_value((double)progress->done_bytes, UNIT_BYTES);
    if (progress->total_bytes > progress->done_bytes)
        done = label_printf("%.0f%%",
                            100 * (double)progress->done_bytes / (double)progress->total_bytes);
    return label_printf("reading: %s, %s", done.text,
                        format_plural((double)loader->dataset.collection_count, "collection").text);
}

static void show_progress(struct loader *loader, const struct read_progress *progress)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns < loader->next_progress_ns)
        return;
    loader->next_progress_ns = now_ns + PROGRESS_EVERY_NS;
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%-56s", loader_progress(loader, progress).text);
    loader->shows_progress = true;
}

static bool wait_quietly(void *context, const struct read_progress *progress)
{
    show_progress(context, progress);
    if (progress->caught_up && !asked_to_stop)
        poll(NULL, 0, FOLLOW_PAUSE_MS);
    return !asked_to_stop;
}

void loader_init(struct loader *loader, const struct options *options)
{
    *loader = (struct loader){
        .options = options,
        .reader = {.dataset = &loader->dataset,
                   .only = options->input_format,
                   .marks = &options->marks,
                   .strict = options->strict,
                   .keeps_arguments = options->keeps_arguments,
                   .monitor = {.wait = wait_quietly, .context = loader}},
        .next_progress_ns = monotonic_ns() + PROGRESS_AFTER_NS,
    };
}

bool loader_read(struct loader *loader, const char *path, bool follow)
{
    struct error err = {""};
    bool done = reader_read_path(&loader->reader, path, follow, &err);
    if (loader->shows_progress)
        fprintf(stderr, "\r%56s\r", "");
    loader->shows_progress = false;
    if (!done)
        strings_push(&loader->errors, mem_string(err.message));
    return done;
}

/* Without SA_RESTART, so that a read of a silent pipe ends too. A second signal is fatal. */
static void stop_on_signals(void)
{
    struct sigaction action = {.sa_handler = on_stop, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void loader_read_inputs(struct loader *loader)
{
    const struct options *options = loader->options;
    size_t count = size_max(options->input_count, 1);
    for (size_t i = 0; i < count && !loader->reader.stopped; i++) {
        bool follow = options->follow && i + 1 == count;
        if (follow && loader->reader.monitor.wait == wait_quietly)
            stop_on_signals();
        loader_read(loader, options->input_count ? options->inputs[i].path : "-", follow);
    }
}

int loader_complain(const struct loader *loader)
{
    complain_of_each(&loader->dataset.warnings);
    complain_of_each(&loader->errors);
    return loader->errors.count ? STATUS_TROUBLE : STATUS_FINE;
}

void loader_free(struct loader *loader)
{
    dataset_free(&loader->dataset);
    strings_free(&loader->errors);
}
