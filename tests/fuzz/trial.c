#include "tests/fuzz/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/budget/budget_diff.h"
#include "analysis/clip.h"
#include "analysis/merge.h"
#include "base/mem.h"
#include "base/utf8.h"
#include "parsers/input/syntax/json_reader.h"

_Noreturn void trial_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, condition);
    abort();
}

static size_t read_piece(void *context, char *into, size_t room, struct stream_fault *fault)
{
    (void)fault;
    struct pieces *pieces = context;
    if (pieces->to_settle)
        reader_settle(pieces->to_settle);
    struct text piece = text_head(pieces->rest, size_min(room, pieces->piece_bytes));
    if (piece.len)
        memcpy(into, piece.ptr, piece.len);
    pieces->rest = text_drop(pieces->rest, piece.len);
    return piece.len;
}

void pieces_open(struct stream *in, struct pieces *pieces)
{
    stream_open(in, (struct stream_source){.read = read_piece, .context = pieces});
}

void trial_load(struct buf *bytes, const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        buf_add(bytes, (struct text){block, count});
    fclose(file);
}

bool trial_read(struct reader *reader, struct text bytes, size_t piece_bytes, bool settling)
{
    struct pieces pieces = {bytes, piece_bytes, settling ? reader : NULL};
    struct stream in;
    struct error err = {""};
    pieces_open(&in, &pieces);
    bool done = reader_read_stream(reader, &in, "input", &err);
    stream_close(&in);
    REQUIRE(done ? reader->dataset->runs.count > 0 : text_starts(text_of(err.message), "input"));
    return done;
}

static void check_figures(const struct run *run)
{
    struct analysis analysis;
    struct figures figures = {0};
    analysis_init(&analysis, run);
    analysis_list(&analysis, &figures);
    for (size_t i = 0; i < figures.count; i++)
        REQUIRE(isfinite(figures.items[i].value) && figures.items[i].value >= 0);
    figures_free(&figures);
    analysis_free(&analysis);
}

void trial_check_figures(const struct run_list *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        check_figures(runs->items[i]);
}

static void check_json(struct text document)
{
    struct stream in;
    struct json json;
    stream_open_memory(&in, &document);
    json_open(&json, &in);
    REQUIRE(json_skip(&json) && json_peek(&json) == '\0');
    json_close(&json);
    stream_close(&in);
}

static void check_printable(struct text output)
{
    while (output.len) {
        size_t before = output.len;
        uint32_t codepoint = utf8_next(&output);
        REQUIRE(codepoint != UTF8_REPLACEMENT || before - output.len == 3);
        REQUIRE(codepoint == '\n' || !utf8_is_control(codepoint));
    }
}

void trial_json(struct buf *out, const struct run_list *runs)
{
    struct report report = {
        .runs = runs, .budgets = &(struct budgets){0}, .heap = {.group_by = "base", .top = 20}};
    trial_check_figures(runs);
    struct outlet outlet = {.pending = *out};
    output_format_named("json")->write(&outlet, &report);
    *out = outlet.pending;
}

void trial_write(const struct output_format *format, const struct report *report)
{
    struct outlet out = {0};
    format->write(&out, report);
    check_printable(buf_text(&out.pending));
    if (format == output_format_named("json"))
        check_json(buf_text(&out.pending));
    buf_free(&out.pending);
}

static void show_runs(const struct output_format *format, struct report report,
                      struct budgets *budgets)
{
    trial_check_figures(report.runs);
    budgets_check_runs(budgets, report.runs, false);
    trial_write(format, &report);
}

static void show_made(const struct output_format *format, struct report report,
                      struct budgets *budgets, struct run *made)
{
    struct run_list list = {0};
    if (made) {
        run_list_push(&list, made);
        report.runs = &list;
        show_runs(format, report, budgets);
    }
    run_list_destroy(&list);
}

/* The first half of the runs against the second; a run in the middle is on both sides. */
static void show_diff(const struct output_format *format, struct report report,
                      struct budgets *budgets)
{
    const struct run_list *runs = report.runs;
    size_t half = (runs->count + 1) / 2;
    struct side sides[] = {
        {.name = "base", .runs = {.items = runs->items, .count = half}},
        {.name = "new", .runs = {.items = runs->items + runs->count - half, .count = half}},
    };
    struct diff diff;
    struct error err = {""};
    if (diff_init(&diff, sides, COUNT_OF(sides), &err)) {
        report.diff = &diff;
        budgets_check_diff(budgets, &diff, false);
        trial_write(format->shows_comparisons ? format : output_formats(), &report);
    }
    diff_free(&diff);
}

static void show_read_back(const struct output_format *format, struct report report,
                           struct budgets *budgets)
{
    struct buf stored = {0};
    struct dataset dataset = {0};
    trial_json(&stored, report.runs);
    REQUIRE(trial_read(&(struct reader){.dataset = &dataset}, buf_text(&stored), SIZE_MAX, false));
    REQUIRE(dataset.runs.count == report.runs->count);
    report.runs = &dataset.runs;
    show_runs(format, report, budgets);
    dataset_free(&dataset);
    buf_free(&stored);
}

static const struct output_format *pick_format(uint64_t *choices)
{
    size_t count = 1;
    while (output_formats()[count].name)
        count++;
    return &output_formats()[pick(choices, count)];
}

void trial_show(const struct run_list *runs, struct budgets *budgets, uint64_t choices)
{
    static const char *const groupings[] = {"base", "kind", "type"};
    static const char *const stretches[][2] = {{"2", "9"}, {"1ms", "2s"}, {NULL, "12:00:00"}};
    static const int widths[] = {80, 20, 47, 200};
    enum { PLAIN, POOLED, CLIPPED, COMPARED, READ_BACK, WAYS };

    const struct output_format *format = pick_format(&choices);
    size_t way = pick(&choices, WAYS);
    struct report report = {.runs = runs, .budgets = budgets, .heap.top = 20};
    report.look.width = widths[pick(&choices, COUNT_OF(widths))];
    report.look.charset = (enum charset)pick(&choices, CHARSET_BRAILLE + 1);
    report.heap.group_by = groupings[pick(&choices, COUNT_OF(groupings))];
    const char *const *stretch = stretches[pick(&choices, COUNT_OF(stretches))];
    struct error err = {""};
    if (way == POOLED && runs->count > 1)
        show_made(format, report, budgets, runs_merge(runs, &err));
    else if (way == CLIPPED)
        show_made(format, report, budgets, run_clip(runs->items[0], stretch[0], stretch[1], &err));
    else if (way == COMPARED)
        show_diff(format, report, budgets);
    else if (way == READ_BACK)
        show_read_back(format, report, budgets);
    else
        show_runs(format, report, budgets);
}
