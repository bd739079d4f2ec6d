#include "report/json.h"

#include <math.h>

#include "analysis/analysis.h"
#include "report/json_writer.h"

static void put_metrics(struct json_writer *writer, struct analysis *analysis)
{
    enum naming naming = analysis->run->naming;
    struct figures figures = {0};
    analysis_list(analysis, &figures);
    json_begin(writer, "metrics", '{');
    for (size_t i = 0; i < figures.count; i++) {
        json_put_number(writer, metric_name(figures.items[i].metric, naming).text,
                        figures.items[i].value);
    }
    json_end(writer, '}');
    json_begin_one_line(writer, "partial", '[');
    for (size_t i = 0; i < figures.count; i++) {
        if (figures.items[i].partial)
            json_put_string(writer, NULL, metric_name(figures.items[i].metric, naming).text);
    }
    json_end(writer, ']');
    figures_free(&figures);
}

static void put_run(struct json_writer *writer, const struct run *run)
{
    struct analysis analysis;
    analysis_init(&analysis, run);
    json_begin(writer, NULL, '{');
    json_put_string(writer, "source", run->source);
    json_put_string(writer, "runtime", runtime_info(run->runtime)->name);
    json_put_strings(writer, "formats", &run->formats);
    json_put_string(writer, "label", run->label);
    json_put_bool(writer, "label_is_name", run->label_is_name);
    json_put_number(writer, "pid", run->pid == PID_NONE ? NAN : (double)run->pid);
    json_put_number(writer, "execution", (double)run->execution);
    json_put_bool(writer, "cut_off", run->cut_off);
    json_put_bool(writer, "wall_is_span", analysis_wall_is_span(&analysis));
    put_metrics(writer, &analysis);
    json_put_strings(writer, "warnings", &run->warnings);
    json_end(writer, '}');
    analysis_free(&analysis);
}

void json_write_runs(struct buf *out, const struct run_list *runs)
{
    struct json_writer writer = {.out = out};
    json_begin(&writer, NULL, '{');
    json_put_number(&writer, "schema", 1);
    json_begin(&writer, "runs", '[');
    for (size_t i = 0; i < runs->count; i++)
        put_run(&writer, runs->items[i]);
    json_end(&writer, ']');
    json_end(&writer, '}');
}
