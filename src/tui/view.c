#include "tui/view.h"

const struct hint scrolling_hints[] = {
    {{ACTION_UP, ACTION_DOWN}, "scroll"}, {{ACTION_NEXT_VIEW}, "next view"}, {.label = NULL}};

bool view_needs_records(const struct session *session, struct buf *why)
{
    const struct run *run = session->run;
    if (session_has_records(session))
        return false;
    buf_printf(
        why, "This view needs a record of each collection, and this run %s. For such records, %s.",
        run->snapshot ? "is a heap snapshot" : "has none", run->runtime->timeline_hint);
    return true;
}

void view_draw_working(struct canvas canvas)
{
    canvas_text(canvas, 1, 1, "Working…", INK_FAINT);
}
