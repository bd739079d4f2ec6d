#include "parsers/gcplot/sheet.h"

#include <stdlib.h>

#include "base/mem.h"
#include "model/words.h"
#include "parsers/gcplot/order.h"

void sheet_restart(struct sheet *sheet)
{
    intern_free(&sheet->run_keys);
    intern_free(&sheet->execution_keys);
    sheet->first_run = sheet->execution_first_run = sheet->run_count;
}

struct sheet_run *sheet_find_run(struct sheet *sheet, struct text key)
{
    uint32_t number = 0;
    if (!intern_find(&sheet->run_keys, key, &number))
        return NULL;
    return &sheet->runs[sheet->first_run + number];
}

struct text sheet_text(struct text field)
{
    struct text rest = field;
    return eat_char(&rest, '\'') && looks_like_formula(rest) ? rest : field;
}

static struct text get(struct attributes attributes, const char *name)
{
    return attributes.get(attributes.context, name);
}

static bool get_number(struct sheet *sheet, struct attributes attributes, const char *name,
                       int power, uint64_t largest, uint64_t *value)
{
    struct text field = get(attributes, name);
    struct error ignored = {""};
    if (attributes.is_row ? table_is_blank(field) : field.len == 0)
        return false;
    if (table_scaled(&sheet->table, field, name, power, value, &ignored) && *value <= largest)
        return true;
    sink_blemish(sheet->out, "expected a number for %s, found %s", name, excerpt(field).text);
    return false;
}

void sheet_describe_run(struct sheet *sheet, struct run *run, struct attributes attributes)
{
    uint64_t value = 0;
    if (get_number(sheet, attributes, "resolution", 9, VALUE_MAX, &value))
        run->resolution_ns = value;
    if (get_number(sheet, attributes, "pid", 0, INT64_MAX, &value))
        run->pid = (int64_t)value;
    if (get_number(sheet, attributes, "generations", 0, GENERATIONS_MAX, &value))
        run_note_generation(run, (int)value - 1);
    if (get_number(sheet, attributes, "threshold", 0, INT32_MAX, &value))
        run->young_threshold = (double)value;
    if (get_number(sheet, attributes, "status", 0, INT32_MAX, &value))
        run->execution.status = (int)value;
    /* Spreadsheets translate "true", so whatever is not plainly false counts as a sample. */
    struct text sampled = get(attributes, "sampled");
    run->sampled |= !table_is_blank(sampled) && !text_equals_nocase(sampled, "false") &&
                    !text_equals(sampled, "0");
    run_set_label(run, sheet_text(get(attributes, "label")));
    run_flags_read(run, get(attributes, "flags"));
}

/* The file names each run's execution, in any order. Listing its first run began one already. */
static size_t execution_of(struct sheet *sheet, struct text key, const struct run *run)
{
    size_t known = sheet->execution_keys.count;
    size_t number = intern_add(&sheet->execution_keys, key);
    if (number == known) {
        size_t execution =
            sheet->run_count ? sink_new_execution(sheet->out) : run->execution.number;
        if (number == 0)
            sheet->first_execution = execution;
    }
    return sheet->first_execution + number;
}

struct sheet_run *sheet_add_run(struct sheet *sheet, struct text key, struct attributes attributes)
{
    enum runtime runtime = RUNTIME_CUSTOM;
    if (!runtime_find(get(attributes, "runtime"), &runtime)) {
        sink_damage(sheet->out, "expected a runtime such as cpython or ghc, found %s",
                    excerpt(get(attributes, "runtime")).text);
        return NULL;
    }
    struct sink *sink =
        sink_for_name(sheet->out, text_of(label_printf("%zu", sheet->run_count).text));
    struct run *run = sink_run(sink);
    if (sink_failed(sink))
        return NULL;
    free(run->label);
    run->label = NULL;
    run->runtime = runtime;
    run->naming = runtime_info(runtime)->naming;
    run->generation_count = runtime_info(runtime)->generation_count;
    run->execution.number = execution_of(sheet, get(attributes, "execution"), run);
    sheet_describe_run(sheet, run, attributes);

    intern_add(&sheet->run_keys, key);
    sheet->runs =
        mem_grow(sheet->runs, &sheet->run_capacity, sheet->run_count + 1, sizeof *sheet->runs);
    sheet->runs[sheet->run_count] =
        (struct sheet_run){.sink = sink, .run = run, .origin_ns = TIME_NONE};
    return &sheet->runs[sheet->run_count++];
}

int64_t sheet_read_time(struct sheet_run *entry, struct text field)
{
    struct civil_time time;
    struct clock clock;
    if (!eat_civil_time(&field, &time) || field.len)
        return TIME_NONE;
    int64_t time_ns = calendar_place(&entry->calendar, &time, &clock);
    enum clock_kind kind = entry->run->clock.kind;
    if (time_ns == TIME_NONE || (kind != CLOCK_NONE && kind != clock.kind))
        return TIME_NONE;
    entry->run->clock = clock;
    return time_ns;
}

bool sheet_read_elapsed(struct sheet *sheet, struct text field, int64_t origin_ns, int64_t *time_ns)
{
    *time_ns = TIME_NONE;
    if (table_is_blank(field))
        return true;
    struct text size = field;
    bool negative = eat_char(&size, '-');
    uint64_t size_ns = 0;
    struct error ignored = {""};
    if (!table_scaled(&sheet->table, size, "", 9, &size_ns, &ignored) || size_ns > VALUE_MAX) {
        sink_damage(sheet->out, "expected elapsed in seconds, found %s", excerpt(field).text);
        return false;
    }
    *time_ns = origin_ns + (negative ? -(int64_t)size_ns : (int64_t)size_ns);
    return true;
}

void sheet_finish(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->run_count; i++) {
        const struct sheet_run *entry = &sheet->runs[i];
        struct run *run = entry->run;
        if (entry->declared) {
            run->cut_off |= !entry->ended;
            continue;
        }
        order_rows(run, &entry->numbers);
        if (run->resolution_ns >= NS_PER_MS) {
            run_warn(run, "the rows' times are rounded to %s, and totals are sums of these",
                     format_tick((double)run->resolution_ns / 1e9, UNIT_SECONDS).text);
        }
    }
}

void sheet_free(struct sheet *sheet)
{
    table_reader_free(&sheet->table);
    intern_free(&sheet->run_keys);
    intern_free(&sheet->execution_keys);
    for (size_t i = 0; i < sheet->run_count; i++)
        column_free(&sheet->runs[i].numbers);
    free(sheet->runs);
    free(sheet->raw_command);
}
