#include "parsers/intake.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"

void intake_init(struct intake *intake, const char *source, struct dataset *dataset)
{
    *intake = (struct intake){
        .source = source,
        .dataset = dataset,
        .first_run = dataset->runs.count,
    };
}

struct process *intake_process(struct intake *intake, struct text service, int64_t pid,
                               struct text name)
{
    struct text key = {(const char *)&pid, sizeof pid};
    bool by_name = pid == PID_NONE && name.len;
    if (service.len || by_name) {
        buf_truncate(&intake->key, 0);
        buf_add(&intake->key, key);
        buf_add(&intake->key, service);
        if (by_name) {
            buf_putc(&intake->key, '\n');
            buf_add(&intake->key, name);
        }
        key = buf_text(&intake->key);
    }
    size_t known = intake->process_keys.count;
    uint32_t number = intern_add(&intake->process_keys, key);
    if (number < known)
        return intake->processes[number];

    struct process *process = mem_zeroed(1, sizeof *process);
    process->service = text_copy(service);
    process->name = text_copy(name);
    process->pid = pid;
    intake->processes =
        mem_grow(intake->processes, &intake->process_capacity, known + 1, sizeof(struct process *));
    intake->processes[number] = process;
    return process;
}

static struct family *family_of(struct intake *intake, const struct format *format)
{
    const char *name = format->family ? format->family : format->name;
    struct family **link = &intake->families;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = mem_zeroed(1, sizeof **link);
        (*link)->name = name;
    }
    return *link;
}

static struct channel *channel_of(struct process *process, struct family *family)
{
    struct channel **link = &process->channels;
    while (*link && (*link)->family != family)
        link = &(*link)->next;
    if (!*link) {
        *link = mem_zeroed(1, sizeof **link);
        (*link)->family = family;
    }
    return *link;
}

struct sink *process_find_sink(const struct process *process, const struct format *format)
{
    struct sink *sink = process->sinks;
    while (sink && sink->format != format)
        sink = sink->next;
    return sink;
}

struct sink *intake_sink(struct intake *intake, struct process *process,
                         const struct format *format)
{
    struct sink **link = &process->sinks;
    while (*link && (*link)->format != format)
        link = &(*link)->next;
    if (!*link) {
        *link = mem_zeroed(1, sizeof **link);
        **link = (struct sink){
            .intake = intake,
            .process = process,
            .channel = channel_of(process, family_of(intake, format)),
            .format = format,
            .state = mem_zeroed(1, format->state_size),
        };
    }
    return *link;
}

static void add_note(struct run *run, const struct clock *clock, int64_t time_ns, struct text text)
{
    run_add_mark(run, MARK_NOTE, clock->kind == run->clock.kind ? time_ns : TIME_NONE, 0, text);
}

void intake_note(struct intake *intake, struct process *process, const struct line *line)
{
    bool placed = false;
    for (struct channel *channel = process->channels; channel; channel = channel->next) {
        if (channel->listed && channel->ordinal >= channel->family->first_open) {
            add_note(channel->run, &line->prefix.clock, line->prefix.time_ns, line->message);
            placed = true;
        }
    }
    if (placed)
        return;
    if (!process->notes) {
        process->notes = run_create(RUNTIME_CUSTOM, intake->source);
        process->notes->clock = line->prefix.clock;
    }
    add_note(process->notes, &line->prefix.clock, line->prefix.time_ns, line->message);
}

static void copy_notes(const struct run *notes, struct run *run, bool own_process)
{
    bool timed = run_has_time_axis(run) && run->clock.kind == notes->clock.kind;
    for (size_t i = 0; i < notes->mark_count; i++) {
        const struct mark *note = &notes->marks[i];
        size_t row = timed ? records_started_by(&run->records, note->time_ns) : 0;
        if (!own_process && (row == 0 || row == run->records.count))
            continue;
        add_note(run, &notes->clock, note->time_ns, text_of(note->text));
        run->marks[run->mark_count - 1].row = row;
    }
}

/*
 * Notes that came before their process's first collection go to its run. Those of a process
 * without a run, such as a deploy script, go to every run that they fall inside.
 */
static void place_notes(struct intake *intake, const struct process *process)
{
    for (const struct channel *channel = process->channels; channel; channel = channel->next) {
        if (channel->listed) {
            copy_notes(process->notes, channel->run, true);
            return;
        }
    }
    const struct run_list *runs = &intake->dataset->runs;
    for (size_t i = intake->first_run; i < runs->count; i++)
        copy_notes(process->notes, runs->items[i], false);
}

void intake_describe(const struct intake *intake, struct error *into, const char *format,
                     va_list args)
{
    if (failed(into))
        return;
    struct buf message = {0};
    buf_vprintf(&message, format, args);
    if (intake->line_number)
        fail(into, "%s:%" PRIu64 ": %s", intake->source, intake->line_number, message.ptr);
    else
        fail(into, "%s: %s", intake->source, message.ptr);
    buf_free(&message);
}

void intake_damage(struct intake *intake, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    intake_describe(intake, &intake->damage, format, args);
    va_end(args);
    intake->damage_count++;
}

void intake_settle(struct intake *intake)
{
    for (size_t i = 0; i < intake->process_keys.count; i++) {
        for (struct sink *sink = intake->processes[i]->sinks; sink; sink = sink->next) {
            if (sink->format->settle)
                sink->format->settle(sink->state, sink);
        }
    }
}

static void process_destroy(struct process *process)
{
    for (struct sink *sink = process->sinks, *next = NULL; sink; sink = next) {
        next = sink->next;
        if (sink->format->release)
            sink->format->release(sink->state);
        free(sink->state);
        free(sink);
    }
    for (struct channel *channel = process->channels, *next = NULL; channel; channel = next) {
        next = channel->next;
        if (!channel->listed)
            run_destroy(channel->run);
        free(channel);
    }
    run_destroy(process->notes);
    free(process->service);
    free(process->name);
    free(process);
}

void intake_close(struct intake *intake)
{
    uint64_t last_line = intake->line_number;
    for (size_t i = 0; i < intake->process_keys.count; i++) {
        for (struct sink *sink = intake->processes[i]->sinks; sink; sink = sink->next) {
            intake->line_number = last_line;
            if (sink->format->finish)
                sink->format->finish(sink->state, sink);
        }
    }
    intake_settle(intake);
    for (size_t i = 0; i < intake->process_keys.count; i++) {
        if (intake->processes[i]->notes)
            place_notes(intake, intake->processes[i]);
        process_destroy(intake->processes[i]);
    }
    for (struct family *family = intake->families, *next = NULL; family; family = next) {
        next = family->next;
        free(family->executions);
        free(family);
    }
    free(intake->processes);
    intern_free(&intake->process_keys);
    buf_free(&intake->key);
}
