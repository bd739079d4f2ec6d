#include "report/report.h"

#include "base/mem.h"
#include "present/budget_tables.h"
#include "present/comparison/diff_page.h"
#include "present/layout.h"
#include "present/run/run_page.h"
#include "present/tuning/tuning_page.h"
#include "report/csv.h"
#include "report/figure.h"
#include "report/html.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/prometheus.h"

/* Fills an empty page, for the formats that people read. */
static void report_page(const struct report *report, struct page *page)
{
    if (report->tuning)
        present_tuning(page, report->tuning);
    else if (report->diff)
        present_diff(page, report->diff, &report->heap);
    else
        present_runs(page, report->runs, &report->heap);
    if (report->ends_with_verdict)
        present_verdict(page, report->runs);
    present_budgets(page, report->budgets);
    present_legend(page);
}

static void write_text(struct outlet *out, const struct report *report)
{
    struct page page = {0};
    struct grid grid;
    report_page(report, &page);
    layout_page(&page, report_layout(report->look.width, report->look.charset), &grid, NULL);
    grid_write_text(&out->pending, &grid, report->look.colouring);
    grid_free(&grid);
    page_free(&page);
}

static void write_markdown(struct outlet *out, const struct report *report)
{
    struct page page = {0};
    report_page(report, &page);
    markdown_write_page(&out->pending, &page, report->look);
    page_free(&page);
}

static void write_svg(struct outlet *out, const struct report *report)
{
    struct page page = {0};
    report_page(report, &page);
    figure_write_page(&out->pending, &page);
    page_free(&page);
}

static void write_html(struct outlet *out, const struct report *report)
{
    struct page page = {0};
    report_page(report, &page);
    html_write_page(&out->pending, &page);
    page_free(&page);
}

static void write_csv(struct outlet *out, const struct report *report)
{
    csv_write_runs(out, report->runs);
}

static const struct output_format formats[] = {
    {.name = "text",
     .extensions = {".txt", ".log"},
     .shows_comparisons = true,
     .write = write_text},
    {.name = "markdown",
     .extensions = {".md", ".markdown"},
     .shows_comparisons = true,
     .write = write_markdown},
    {.name = "json",
     .extensions = {".json"},
     .shows_comparisons = true,
     .write = json_write_report},
    {.name = "csv", .extensions = {".csv"}, .needs_records = true, .write = write_csv},
    {.name = "prometheus", .extensions = {".prom"}, .write = prometheus_write_report},
    {.name = "svg", .extensions = {".svg"}, .shows_comparisons = true, .write = write_svg},
    {.name = "html",
     .extensions = {".html", ".htm"},
     .shows_comparisons = true,
     .write = write_html},
    {.name = NULL},
};

const struct output_format *output_formats(void)
{
    return formats;
}

const struct output_format *output_format_named(const char *name)
{
    for (const struct output_format *format = formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
    }
    return NULL;
}

const struct output_format *output_format_of_path(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (const struct output_format *format = formats; extension && format->name; format++) {
        for (size_t i = 0; i < COUNT_OF(format->extensions) && format->extensions[i]; i++) {
            if (text_equals_nocase(text_of(extension), format->extensions[i]))
                return format;
        }
    }
    return NULL;
}
