/*
 * The lines of a recording that hold what rows cannot: "#name,key=value,...".
 * Unknown names and keys are passed over, so that later releases can add some.
 */
#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "model/words.h"
#include "parsers/command_line.h"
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

/*
 * Version 0.1.0 saved every argument. An execution's first label was its command, or else the text
 * of
 * --name, which then went before the other labels with a colon.
 */
static void drop_arguments(struct sheet *sheet, struct run *run)
{
    struct text label = value_of(&sheet->table, "label");
    bool is_first = sheet->run_count == sheet->execution_first_run + 1;
    if (is_first) {
        bool is_name = !text_equals(label, sheet->raw_command) && !is_command_line(label);
        sheet->name_length = is_name ? label.len + strlen(": ") : 0;
    }
    struct text command = text_drop(label, sheet->name_length);
    if (!text_equals(command, sheet->raw_command) && !is_command_line(command))
        return;
    char *kept = command_label_of_line(command);
    char *whole = string_printf("%.*s%s", TEXT_ARG(text_head(label, sheet->name_length)), kept);
    run_set_label(run, text_of(whole));
    free(whole);
    free(kept);
}

static void read_run(struct sheet *sheet, struct sheet_run *entry)
{
    struct attributes attributes = {value_of, &sheet->table, false};
    if (entry) {
        sheet_describe_run(sheet, entry->run, attributes);
        return;
    }
    entry = sheet_add_run(sheet, value_of(&sheet->table, "run"), attributes);
    if (!entry)
        return;
    entry->declared = true;
    if (sheet->raw_command)
        drop_arguments(sheet, entry->run);
    entry->origin_ns = sheet_read_time(entry, value_of(&sheet->table, "time"));
    if (entry->origin_ns == TIME_NONE) {
        entry->origin_ns = 0;
        entry->run->clock.kind = CLOCK_ELAPSED;
    }
    entry->run->begin_ns = entry->origin_ns;
    if (entry->run->clock.kind == CLOCK_UNIX)
        entry->run->execution.started_ns = sheet->runs[sheet->execution_first_run].origin_ns;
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

static void read_execution(struct sheet *sheet)
{
    bool is_raw = !text_equals(value_of(&sheet->table, "labels"), "final") &&
                  !sink_keeps_arguments(sheet->out);
    sheet->execution_first_run = sheet->run_count;
    free(sheet->raw_command);
    sheet->raw_command = is_raw ? text_copy(value_of(&sheet->table, "command")) : NULL;
}

/* NaN if it is not there. */
static double number_of(const struct sheet *sheet, const char *key)
{
    struct text text = value_of(&sheet->table, key);
    double number = 0;
    return eat_double(&text, &number) && text.len == 0 && number >= 0 ? number : NAN;
}

/* It is of the runs since the last #execution line. */
static void read_exit(struct sheet *sheet)
{
    double status = number_of(sheet, "status");
    if (!(status <= INT32_MAX)) {
        sink_damage(sheet->out, "expected an exit status, found %s",
                    excerpt(value_of(&sheet->table, "status")).text);
        return;
    }
    for (size_t i = sheet->execution_first_run; i < sheet->run_count; i++) {
        struct execution *execution = &sheet->runs[i].run->execution;
        execution->status = (int)status;
        execution->wall_s = number_of(sheet, "wall");
        execution->cpu_s = number_of(sheet, "cpu");
        execution->peak_rss_bytes = number_of(sheet, "rss.max");
        execution->run_count = sheet->run_count - sheet->execution_first_run;
    }
    sheet->execution_first_run = sheet->run_count;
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
    if (text_equals(table_field(&sheet->table, 0), "#execution"))
        read_execution(sheet);
    else if (text_equals(table_field(&sheet->table, 0), "#exit"))
        read_exit(sheet);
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
