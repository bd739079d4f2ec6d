#include "record/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/mem.h"
#include "base/utf8.h"
#include "model/words.h"
#include "report/csv.h"

enum { UNWRITTEN_BYTES_MAX = 256 * 1024 };

bool journal_open(struct journal *journal, const char *path, const char *name, struct error *err)
{
    *journal = (struct journal){.name = name};
    if (!save_file_open(&journal->file, path, err))
        return false;
    buf_puts(&journal->unwritten, RECORDING_FIRST_WORD ",version=1\nrun,");
    csv_add_collection_names(&journal->unwritten);
    buf_putc(&journal->unwritten, '\n');
    return true;
}

void journal_flush(struct journal *journal)
{
    /* An earlier recording stays in its place until there is something to replace it with. */
    if (journal->run_count == 0)
        return;
    if (!journal->write_errno && !save_file_write(&journal->file, buf_text(&journal->unwritten)))
        journal->write_errno = errno;
    buf_truncate(&journal->unwritten, 0);
}

bool journal_close(struct journal *journal, struct error *err)
{
    journal_flush(journal);
    if (!save_file_close(&journal->file) && !journal->write_errno)
        journal->write_errno = errno;
    buf_free(&journal->unwritten);
    return !journal->write_errno || fail(err, "%s: the recording is incomplete: %s",
                                         journal->file.path, strerror(journal->write_errno));
}

static void end_line(struct journal *journal)
{
    buf_putc(&journal->unwritten, '\n');
    if (journal->unwritten.len > UNWRITTEN_BYTES_MAX)
        journal_flush(journal);
}

static void add_text(struct journal *journal, const char *key, struct text value)
{
    char *printable = utf8_printable(value);
    char *field = string_printf("%s=%s", key, printable);
    buf_putc(&journal->unwritten, ',');
    csv_add_text(&journal->unwritten, field);
    free(field);
    free(printable);
}

/* Shows times as this machine's logs do. */
static void read_clock(struct journal *journal)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    journal->clock_lead_ns = (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec - monotonic_ns();
    journal->clock = (struct clock){.kind = CLOCK_UNIX};

    struct tm local;
    char text[32] = "";
    struct civil_time time;
    tzset();
    if (localtime_r(&now.tv_sec, &local) && strftime(text, sizeof text, "%H:%M:%S%z", &local) &&
        eat_civil_time(&(struct text){text, strlen(text)}, &time))
        journal->clock.zone_s = time.zone_s;
}

void journal_begin_execution(struct journal *journal, const char *command, const char *gc_threshold)
{
    read_clock(journal);
    journal->first_run = journal->run_count;
    buf_printf(&journal->unwritten, "#execution,execution=%zu,labels=final",
               journal->execution_count++);
    add_text(journal, "command", text_of(command));
    if (gc_threshold)
        add_text(journal, "gc_threshold", text_of(gc_threshold));
    end_line(journal);
    journal_flush(journal);
}

static void add_number(struct journal *journal, const char *key, double value)
{
    if (value >= 0)
        buf_printf(&journal->unwritten, ",%s=%s", key, format_exact(value).text);
}

void journal_end_execution(struct journal *journal, const struct execution *execution)
{
    buf_printf(&journal->unwritten, "#exit,execution=%zu,status=%d", journal->execution_count - 1,
               execution->status);
    add_number(journal, "wall", execution->wall_s);
    add_number(journal, "cpu", execution->cpu_s);
    add_number(journal, "rss.max", execution->peak_rss_bytes);
    end_line(journal);
    journal_flush(journal);
}

void journal_add_total(struct journal *journal, struct journal_run run, struct figure figure)
{
    if (isnan(figure.value))
        return;
    buf_printf(&journal->unwritten, "#total,run=%zu,metric=%s,value=%s,origin=%s%s", run.number,
               metric_name(figure.metric, runtime_info(run.runtime)->naming).text,
               format_exact(figure.value).text, origin_word(figure.origin),
               figure.partial ? ",partial=true" : "");
    end_line(journal);
}

struct journal_run journal_begin_run(struct journal *journal, enum runtime runtime, int64_t pid,
                                     struct text label, int64_t begin_ns)
{
    struct journal_run run = {journal->run_count++, runtime, begin_ns};
    struct buf *out = &journal->unwritten;
    buf_printf(out, "#run,run=%zu,execution=%zu,runtime=%s,time=", run.number,
               journal->execution_count - 1, runtime_info(runtime)->name);
    csv_add_time(out, &journal->clock, begin_ns + journal->clock_lead_ns);
    if (pid != PID_NONE)
        buf_printf(out, ",pid=%" PRId64, pid);
    struct buf full_label = {0};
    buf_puts(&full_label, journal->name ? journal->name : "");
    if (label.len && (!full_label.len || run.number > journal->first_run)) {
        buf_separate(&full_label, ": ");
        buf_add(&full_label, label);
    }
    add_text(journal, "label", buf_text(&full_label));
    buf_free(&full_label);
    end_line(journal);
    return run;
}

void journal_end_run(struct journal *journal, struct journal_run run, int64_t end_ns)
{
    buf_printf(&journal->unwritten, "#end,run=%zu", run.number);
    if (end_ns >= run.begin_ns)
        buf_printf(&journal->unwritten, ",elapsed=%s", format_exact_ns(end_ns - run.begin_ns).text);
    end_line(journal);
}

void journal_abandon_run(struct journal *journal, struct journal_run run)
{
    journal_warn(journal, run,
                 text_of("it was still running in the background when the command ended"));
}

void journal_add_collection(struct journal *journal, struct journal_run run,
                            const struct collection *collection, int64_t origin_ns)
{
    buf_printf(&journal->unwritten, "%zu,", run.number);
    csv_add_collection(&journal->unwritten, collection, runtime_info(run.runtime)->naming,
                       origin_ns);
    end_line(journal);
}

void journal_warn(struct journal *journal, struct journal_run run, struct text warning)
{
    buf_printf(&journal->unwritten, "#warning,run=%zu", run.number);
    add_text(journal, "text", warning);
    end_line(journal);
}

void journal_describe_run(struct journal *journal, struct journal_run run, const struct run *parsed)
{
    struct buf *out = &journal->unwritten;
    buf_printf(out, "#run,run=%zu", run.number);
    if (parsed->generation_count)
        buf_printf(out, ",generations=%d", parsed->generation_count);
    if (parsed->resolution_ns)
        buf_printf(out, ",resolution=%s", format_exact_ns((int64_t)parsed->resolution_ns).text);
    if (parsed->young_threshold > 0)
        add_number(journal, "threshold", parsed->young_threshold);
    buf_printf(out, ",sampled=%s,flags=", parsed->sampled ? "true" : "false");
    run_flags_write(out, parsed);
    end_line(journal);
    for (size_t i = 0; i < parsed->warnings.count; i++)
        journal_warn(journal, run, text_of(parsed->warnings.items[i]));
}

static int64_t origin_of(const struct run *parsed)
{
    return parsed->begin_ns == TIME_NONE ? 0 : parsed->begin_ns;
}

static void add_mark(struct journal *journal, struct journal_run run, const struct mark *mark,
                     int64_t origin_ns)
{
    struct buf *out = &journal->unwritten;
    buf_printf(out, "#mark,run=%zu,kind=%s", run.number, mark_kind_word(mark->kind));
    if (mark->time_ns != TIME_NONE)
        buf_printf(out, ",elapsed=%s", format_exact_ns(mark->time_ns - origin_ns).text);
    if (mark->duration_ns)
        buf_printf(out, ",duration=%s", format_exact_ns((int64_t)mark->duration_ns).text);
    add_text(journal, "text", text_of(mark->text));
    end_line(journal);
}

void journal_add_rows(struct journal *journal, struct journal_run run, const struct run *parsed,
                      size_t *row, size_t end)
{
    if (*row == 0 && end > 0 && parsed->resolution_ns)
        journal_describe_run(journal, run, &(struct run){.resolution_ns = parsed->resolution_ns});
    for (; *row < end; ++*row) {
        struct collection collection = records_get(&parsed->records, *row);
        journal_add_collection(journal, run, &collection, origin_of(parsed));
    }
}

void journal_add_rest(struct journal *journal, struct journal_run run, const struct run *parsed,
                      size_t row)
{
    /* Where a mark stands among the rows tells how many collections came before it. */
    for (size_t i = 0; i < parsed->mark_count; i++) {
        journal_add_rows(journal, run, parsed, &row,
                         size_min(parsed->marks[i].row, parsed->records.count));
        add_mark(journal, run, &parsed->marks[i], origin_of(parsed));
    }
    journal_add_rows(journal, run, parsed, &row, parsed->records.count);
    for (size_t i = 0; i < parsed->totals.count; i++)
        journal_add_total(journal, run, parsed->totals.items[i]);
    journal_describe_run(journal, run, parsed);
}
