#include "report/csv.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/gcplot/saved_words.h"

static void add_quoted(struct buf *out, struct text text)
{
    size_t room = csv_write(NULL, 0, text.ptr, text.len);
    out->ptr = mem_grow(out->ptr, &out->capacity, out->len + room + 1, 1);
    out->len += csv_write(out->ptr + out->len, room, text.ptr, text.len);
    out->ptr[out->len] = '\0';
}

static void add_text(struct buf *out, struct text text)
{
    if (looks_like_formula(text)) {
        char *guarded = string_printf("'%.*s", TEXT_ARG(text));
        add_quoted(out, text_of(guarded));
        free(guarded);
    } else if (text.len) {
        add_quoted(out, text);
    }
}

void csv_add_text(struct buf *out, const char *text)
{
    add_text(out, text_of(text));
}

void csv_add_collection_names(struct buf *out)
{
    buf_puts(out, "generation,elapsed,cause,collector");
    for (enum quantity quantity = 0; quantity_is_stored(quantity); quantity++)
        buf_printf(out, ",%s", quantity_info(quantity)->name);
}

void csv_add_collection(struct buf *out, const struct collection *collection, enum naming naming,
                        int64_t origin_ns)
{
    if (collection->generation != GEN_UNKNOWN)
        buf_puts(out, generation_name(collection->generation, naming).text);
    buf_putc(out, ',');
    if (collection->start_ns != TIME_NONE) {
        int64_t elapsed_ns = collection->start_ns - origin_ns;
        buf_puts(out, elapsed_ns < 0 ? "-" : "");
        buf_add_fixed(out, (uint64_t)imaxabs(elapsed_ns), 9);
    }
    buf_putc(out, ',');
    add_text(out, collection->cause);
    buf_putc(out, ',');
    add_text(out, collection->collector);
    for (enum quantity quantity = 0; quantity_is_stored(quantity); quantity++) {
        buf_putc(out, ',');
        if (collection_has(collection, quantity)) {
            buf_add_fixed(out, collection->values[quantity],
                          quantity_info(quantity)->unit == UNIT_SECONDS ? 9 : 0);
        }
    }
}

void csv_add_time(struct buf *out, const struct clock *clock, int64_t time_ns)
{
    if (!clock_tells_time(clock) || time_ns == TIME_NONE)
        return;
    struct civil_time time = clock_civil(clock, time_ns);
    if (time.year)
        buf_printf(out, "%d-%02d-%02dT", time.year, time.month, time.day);
    else if (time.month)
        buf_printf(out, "%02d-%02d ", time.month, time.day);
    buf_puts(out, format_time_of_day(clock, time_ns, 9).text);
    int minutes = abs(time.zone_s) / 60;
    if (minutes)
        buf_printf(out, "%c%02d:%02d", time.zone_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
    else if (time.has_zone)
        buf_putc(out, 'Z');
}

static void add_identity(struct buf *out, const struct run *run, size_t index)
{
    buf_printf(out, "%zu,", index);
    csv_add_text(out, run->source);
    buf_printf(out, ",%zu,%s,", run->execution.number, runtime_info(run->runtime)->name);
    csv_add_text(out, run->label ? run->label : "");
    buf_putc(out, ',');
    if (run->pid != PID_NONE)
        buf_printf(out, "%" PRId64, run->pid);
    buf_putc(out, ',');
}

static void add_caveats(struct buf *out, const struct run *run)
{
    buf_printf(out, ",%d,%s,", run->generation_count, run->sampled ? "true" : "false");
    if (run->resolution_ns)
        buf_add_fixed(out, run->resolution_ns, 9);
    buf_putc(out, ',');
    run_flags_write(out, run);
    buf_putc(out, ',');
    if (run->execution.status != STATUS_UNKNOWN)
        buf_printf(out, "%d", run->execution.status);
    buf_putc(out, '\n');
}

static void add_run(struct outlet *outlet, const struct run *run, size_t index)
{
    struct buf *out = &outlet->pending;
    struct buf identity = {0};
    struct buf caveats = {0};
    add_identity(&identity, run, index);
    add_caveats(&caveats, run);
    int64_t origin_ns = run_origin_ns(run);
    for (size_t row = 0; row < run->records.count; row++) {
        struct collection collection = records_get(&run->records, row);
        if (origin_ns == TIME_NONE)
            origin_ns = collection.start_ns;
        buf_add(out, buf_text(&identity));
        buf_add_fixed(out, row + 1, 0);
        buf_putc(out, ',');
        csv_add_time(out, &run->clock, collection.start_ns);
        buf_putc(out, ',');
        csv_add_collection(out, &collection, run->naming, origin_ns);
        buf_add(out, buf_text(&caveats));
        outlet_pass_on(outlet);
    }
    buf_free(&identity);
    buf_free(&caveats);
}

void csv_write_runs(struct outlet *out, const struct run_list *runs)
{
    buf_puts(&out->pending, "run,source,execution,runtime,label,pid,number,time,");
    csv_add_collection_names(&out->pending);
    buf_puts(&out->pending, ",generations,sampled,resolution,flags,status\n");
    for (size_t i = 0; i < runs->count; i++)
        add_run(out, runs->items[i], i);
}
