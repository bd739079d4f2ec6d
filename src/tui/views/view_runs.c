/* The processes and files, to pick one. */
#include "present/run/runs.h"
#include "tui/widgets/scroll.h"

struct state {
    struct list list;
    const struct run *followed; /* the session's run as last seen; the selection follows a change */

    /* The rows in sight, which are costly to work out. */
    struct table *table;
    uint64_t revision;
    size_t top;
};

static void make_table(struct state *state, struct session *session, size_t rows)
{
    table_destroy(state->table);
    state->table = runs_table(&session->runs);
    for (size_t i = 0; i < rows && !session_is_busy(session); i++) {
        const struct run *run = session->runs.items[state->list.top + i];
        struct analysis other;
        analysis_init(&other, run);
        other.interrupt = session->interrupt;
        runs_table_add(state->table, run == session->run ? &session->whole : &other);
        if (other.interrupted)
            session_mark_busy(session);
        analysis_free(&other);
    }
    state->revision = session_is_busy(session) ? 0 : session->runs_revision;
    state->top = state->list.top;
}

static void draw(void *opaque, struct session *session, struct canvas canvas)
{
    struct state *state = opaque;
    size_t current = session_run_index(session);
    if (state->followed != session->run)
        state->list.selected = current;
    state->followed = session->run;
    size_t rows = list_fit(&state->list, session->runs.count, 1, canvas.height - 1);
    if (state->revision != session->runs_revision || state->top != state->list.top ||
        state->table->row_count != rows)
        make_table(state, session, rows);
    if (session_is_busy(session)) {
        view_draw_working(canvas);
        return;
    }
    table_draw(state->table, canvas_part(canvas, 2, 0, canvas.width, canvas.height));
    if (current >= state->list.top && current < state->list.top + rows)
        canvas_put(canvas, 0, 1 + (int)(current - state->list.top), "▸", STYLE_BOLD);
    list_draw_selection(&state->list, canvas);
}

static enum outcome act(void *opaque, struct session *session, const struct event *event)
{
    struct state *state = opaque;
    if (!list_act(&state->list, event) || state->list.selected >= session->runs.count)
        return OUTCOME_DONE;
    session_choose_run(session, session->runs.items[state->list.selected]);
    return OUTCOME_SHOW_OVERVIEW;
}

static void release(void *opaque)
{
    table_destroy(((struct state *)opaque)->table);
}

const struct view runs_view = {
    .title = "Runs",
    .state_size = sizeof(struct state),
    .hints =
        (const struct hint[]){{{ACTION_UP, ACTION_DOWN}, "select"},
                              {{ACTION_OPEN}, "show this run"},
                              {{ACTION_PREVIOUS_RUN, ACTION_NEXT_RUN}, "switch run in any view"},
                              {.label = NULL}},
    .draw = draw,
    .act = act,
    .release = release,
};
