/* gcplot's own JSON report, read back as it stands so that it can serve as a baseline. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"
#include "parsers/baseline/stored_run.h"
#include "parsers/runtimes.h"

enum { SCHEMA = 1 };

struct state {
    struct intern stored_executions; /* their numbers in the file */
    size_t *executions;              /* and in the dataset */
    size_t capacity;
    size_t run_count;
};

static bool has_schema(struct text head)
{
    for (const char *digit = "0123456789"; *digit; digit++) {
        if (json_head_has_key(head, "schema", *digit))
            return true;
    }
    return false;
}

static bool recognises(struct text head)
{
    if (json_head_has_key(head, "comparisons", '['))
        return has_schema(head);
    /* With its keys sorted, a long report has its schema out of sight. */
    return json_head_has_key(head, "runs", '[') &&
           (has_schema(head) || text_contains(head, "\"wall_is_span\""));
}

/* Starts a run in the dataset: of a new execution, or as one more process of an earlier one. */
static struct run *list_run(struct state *state, uint64_t stored_execution, struct sink *out)
{
    size_t known = state->stored_executions.count;
    struct label key = stored_execution == EXECUTION_UNSTATED
                           ? label_printf("run %zu", state->run_count)
                           : label_printf("%" PRIu64, stored_execution);
    uint32_t number = intern_add(&state->stored_executions, text_of(key.text));
    state->run_count++;
    if (number < known) {
        struct run *run = sink_run(sink_for_pid(out, (int64_t)state->run_count));
        run->execution.number = state->executions[number];
        return run;
    }
    struct run *run = sink_run(out);
    state->executions = mem_grow(state->executions, &state->capacity, known + 1, sizeof(size_t));
    state->executions[number] = run->execution.number;
    sink_end_run(out);
    return run;
}

/* Gives the listed run everything of the stored one, but for its place in the dataset. */
static void move_into(struct run *listed, struct run *stored)
{
    struct run place = *listed;
    *listed = *stored;
    listed->number = place.number;
    listed->execution.number = place.execution.number;
    listed->formats = place.formats;
    place.formats = stored->formats;
    *stored = place;
}

static void read_runs(struct state *state, struct json *json, struct sink *out)
{
    for (json_enter_array(json); !sink_failed(out) && json_next_item(json);) {
        /* Its execution, which decides where it is listed, may be its last key. */
        struct run *stored = run_create(&custom_runtime, sink_draft_run(out)->source);
        stored->is_stored_report = true;
        uint64_t execution = 0;
        if (stored_run_read(json, stored, &execution, out))
            move_into(list_run(state, execution, out), stored);
        run_destroy(stored);
    }
}

static void read_schema(struct json *json, struct sink *out)
{
    uint64_t schema = 0;
    if (!json_u64(json, &schema) || schema == SCHEMA)
        return;
    sink_at_line(out, json->line);
    sink_fail(out,
              "this report has schema %" PRIu64
              ", and this gcplot reads schema %d; upgrade gcplot, "
              "or write the report again",
              schema, SCHEMA);
}

static void read_report(void *state, struct stream *in, struct sink *out)
{
    struct json json;
    struct text key;
    json_open(&json, in);
    for (json_enter_object(&json); !sink_failed(out) && json_next_key(&json, &key);) {
        if (text_equals(key, "schema")) {
            read_schema(&json, out);
        } else if (text_equals(key, "runs")) {
            read_runs(state, &json, out);
        } else {
            if (text_equals(key, "comparisons"))
                sink_explain_empty(out, "this is the output of gcplot diff, which holds no runs; "
                                        "store a baseline with gcplot report --format json");
            json_skip(&json);
        }
    }
    bool has_more = json_ok(&json) && !sink_failed(out) && json_peek(&json) != '\0';
    sink_at_line(out, json.line);
    if (json.cut_off)
        sink_cut_off(out, "%s", json.error.message);
    else if (!json_ok(&json))
        sink_lose_run(out, "%s", json.error.message);
    else if (has_more)
        sink_lose_run(out,
                      "expected the file to end with the report; keep each in a file of its own");
    json_close(&json);
}

static void release(void *opaque)
{
    struct state *state = opaque;
    intern_free(&state->stored_executions);
    free(state->executions);
}

const struct format gcplot_json_format = {
    .name = "gcplot-json",
    .summary = "a report stored with --format json: figures without timelines",
    .state_size = sizeof(struct state),
    .recognises = recognises,
    .read = read_report,
    .release = release,
};
