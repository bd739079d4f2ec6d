/* A heap snapshot, to drill into. */
#include "tui/scroll.h"

static bool is_offered(const struct session *session)
{
    return session->run && session->run->snapshot;
}

static void draw(void *opaque, struct session *session, struct canvas canvas)
{
    (void)opaque, (void)session, (void)canvas;
}

static enum outcome act(void *opaque, struct session *session, const struct event *event)
{
    (void)opaque, (void)session, (void)event;
    return OUTCOME_DONE;
}

const struct view heap_view = {
    .title = "Heap",
    .hints = (const struct hint[]){{.label = NULL}},
    .is_offered = is_offered,
    .draw = draw,
    .act = act,
};
