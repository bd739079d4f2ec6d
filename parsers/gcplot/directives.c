/*
 * The lines of a recording that hold what rows cannot: "#name,key=value,...".
 * Unknown names and keys are passed over, so that later releases can add some.
 */
#include "base/mem.h"
#include "model/words.h"
#include "parsers/gcplot/sheet.h"

static struct text value_of(const void *context, const char *key)
{
    const struct table_reader *table = context;
    for (int column = 1; (size_t)column < table->field_count; column++) {
        struct text field = table_field(table, column);
        if (eat(&field, key) && eat_char(&field, '='))
            return field;
    }
    return text_of("");
}

static void read_run(struct sheet *sheet, struct sheet_run *entry)
{
    struct attributes attributes = {value_of, &sheet->table};
    if (entry) {
        sheet_describe_run(sheet, entry->run, attributes);
        return;
    }
    entry = sheet_add_run(sheet, value_of(&sheet->table, "run"), attributes);
    if (!entry)
        return;
    entry->declared = true;
    entry->origin_ns = sheet_read_time(entry, value_of(&sheet->table, "time"));
    if (entry->origin_ns == TIME_NONE) {
        entry->origin_ns = 0;
        entry->run->clock.kind = CLOCK_ELAPSED;
    }
    entry->run->begin_ns = entry->origin_ns;
}

static bool read_elapsed(struct sheet *sheet, const struct sheet_run *entry, int64_t *time_ns)
{
    return sheet_read_elapsed(sheet, value_of(&sheet->table, "elapsed"), entry->origin_ns, time_ns);
}

static void read_end(struct sheet *sheet, struct sheet_run *entry)
{
    struct run *run = entry->run;
    int64_t end_ns = TIME_NONE;
    entry->ended = true;
    if (read_elapsed(sheet, entry, &end_ns) && end_ns != TIME_NONE)
        run_report(run, metric_plain(Q_WALL), (double)(end_ns - entry->origin_ns) / 1e9);
}

static void read_total(struct sheet *sheet, struct sheet_run *entry)
{
    const struct table_reader *table = &sheet->table;
    struct figure figure = {.partial = text_equals(value_of(table, "partial"), "true")};
    enum naming naming = NAMING_NUMBERED;
    /* A later release may know metrics and origins that this one does not. */
    if (!metric_parse(value_of(table, "metric"), &figure.metric, &naming) ||
        !origin_of_word(value_of(table, "origin"), &figure.origin))
        return;
    struct text value = value_of(table, "value");
    if (eat_double(&value, &figure.value) && value.len == 0 && figure.value >= 0)
        run_put(entry->run, figure);
    else
        sink_damage(sheet->out, "expected the value of a total, found %s",
                    excerpt(value_of(table, "value")).text);
}

static void read_mark(struct sheet *sheet, struct sheet_run *entry)
{
    const struct table_reader *table = &sheet->table;
    struct text duration = value_of(table, "duration");
    uint64_t duration_ns = 0;
    int64_t time_ns = TIME_NONE;
    if (duration.len &&
        (!eat_scaled(&duration, 9, &duration_ns) || duration.len || duration_ns > VALUE_MAX)) {
        sink_damage(sheet->out, "expected a duration in seconds, found %s",
                    excerpt(value_of(table, "duration")).text);
    } else if (read_elapsed(sheet, entry, &time_ns)) {
        run_add_mark(entry->run, mark_kind_of_word(value_of(table, "kind")), time_ns, duration_ns,
                     value_of(table, "text"));
    }
}

static void read_warning(struct sheet *sheet, struct sheet_run *entry)
{
    run_warn(entry->run, "%.*s", TEXT_ARG(value_of(&sheet->table, "text")));
}

static const struct {
    const char *name;
    void (*read)(struct sheet *sheet, struct sheet_run *entry);
} directives[] = {
    {"#run", read_run},   {"#end", read_end},         {"#total", read_total},
    {"#mark", read_mark}, {"#warning", read_warning},
};

void sheet_read_directive(struct sheet *sheet)
{
    struct text key = value_of(&sheet->table, "run");
    for (size_t i = 0; key.len && i < COUNT_OF(directives); i++) {
        if (!text_equals(table_field(&sheet->table, 0), directives[i].name))
            continue;
        struct sheet_run *entry = sheet_find_run(sheet, key);
        if (directives[i].read == read_run || (entry && entry->declared))
            directives[i].read(sheet, entry);
        else
            sink_damage(sheet->out, "expected a #run line for run %s before this line",
                        excerpt(key).text);
    }
}
