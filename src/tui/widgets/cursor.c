#include "tui/widgets/cursor.h"

#include <math.h>

#include "present/values.h"

static bool is_shown(const struct session *session, size_t row)
{
    const struct records *records = &session->run->records;
    return !generation_is_hidden(session->choice.hidden, records->generations[row]) &&
           !isnan(records_value(records, session->choice.quantity, row));
}

static size_t largest_in(struct session *session, struct rows rows)
{
    return timeline_next_largest_in(&session->whole, session->choice.quantity,
                                    session->choice.hidden, rows, NO_ROW);
}

void cursor_ensure(struct session *session)
{
    struct rows rows = session->stretch.rows;
    size_t row = session->cursor;
    if (row == NO_ROW || row < rows.first || row >= rows.first + rows.count ||
        !is_shown(session, row))
        session->cursor = largest_in(session, rows);
}

/* The first row that is shown, going from `from` on; NO_ROW if there is none. */
static size_t shown_from(struct session *session, size_t from, int direction)
{
    size_t count = session->run->records.count;
    /* Blocks are tested whole first, since a hidden generation may be nearly all rows. */
    for (size_t row = from; row < count; row += (size_t)direction) {
        size_t first = row - row % RECORDS_BLOCK;
        size_t last = first + RECORDS_BLOCK - 1;
        if (row == (direction > 0 ? first : last) && last < count &&
            largest_in(session, (struct rows){first, RECORDS_BLOCK}) == NO_ROW)
            row = direction > 0 ? last : first;
        else if (is_shown(session, row))
            return row;
    }
    return NO_ROW;
}

/* The rows of the column that x falls in, which may lie outside the view. */
static struct rows column_at(const struct session *session, double x, int columns)
{
    struct span span = session->choice.span;
    double width = (span.high - span.low) / (columns > 0 ? columns : 1);
    double column = floor((x - span.low) / width);
    if (x <= span.high && column >= columns)
        column = columns - 1;
    size_t first = timeline_rows_before(session->run, span.low + column * width);
    size_t end = timeline_rows_before(session->run, span.low + (column + 1) * width);
    if (column == columns - 1)
        end = session->stretch.rows.first + session->stretch.rows.count;
    return (struct rows){first, end > first ? end - first : 0};
}

static void to_column_of(struct session *session, size_t row, int columns)
{
    if (row == NO_ROW)
        return;
    size_t largest =
        largest_in(session, column_at(session, timeline_x(session->run, row), columns));
    /* Rounding may put a row on a column's edge into the one before. */
    session_show_row(session, largest == NO_ROW || largest == session->cursor ? row : largest);
}

void cursor_move_column(struct session *session, int direction, int columns)
{
    cursor_ensure(session);
    struct rows here = session->stretch.rows;
    if (session->cursor != NO_ROW)
        here = column_at(session, timeline_x(session->run, session->cursor), columns);
    size_t from = direction > 0 ? here.first + here.count : here.first - 1;
    if (from == session->cursor)
        from += (size_t)direction;
    to_column_of(session, shown_from(session, from, direction), columns);
}

void cursor_move_to(struct session *session, double x, int columns)
{
    const struct run *run = session->run;
    size_t row = largest_in(session, column_at(session, x, columns));
    if (row != NO_ROW) {
        session->cursor = row;
        return;
    }
    size_t after = shown_from(session, timeline_rows_before(run, x), 1);
    size_t before = shown_from(session, timeline_rows_before(run, x) - 1, -1);
    bool after_is_nearer = before == NO_ROW || (after != NO_ROW && timeline_x(run, after) - x <
                                                                       x - timeline_x(run, before));
    to_column_of(session, after_is_nearer ? after : before, columns);
}

void cursor_step(struct session *session, int direction)
{
    cursor_ensure(session);
    size_t from = session->cursor == NO_ROW ? session->stretch.rows.first - (direction < 0)
                                            : session->cursor + (size_t)direction;
    size_t row = shown_from(session, from, direction);
    if (row != NO_ROW)
        session_show_row(session, row);
}

static void shift_span(struct session *session, double shift)
{
    struct span span = session->choice.span;
    session_set_span(session, (struct span){span.low + shift, span.high + shift});
}

void cursor_to_end(struct session *session, int direction)
{
    struct span whole = session->whole_span;
    size_t row =
        shown_from(session, direction > 0 ? session->run->records.count - 1 : 0, -direction);
    shift_span(session, direction * (whole.high - whole.low));
    if (row != NO_ROW)
        session_show_row(session, row);
}

void cursor_pan(struct session *session, int direction)
{
    shift_span(session, direction * (session->choice.span.high - session->choice.span.low) / 2);
}

void cursor_zoom(struct session *session, bool in)
{
    cursor_ensure(session);
    struct span span = session->choice.span;
    double x = session->cursor == NO_ROW ? (span.low + span.high) / 2
                                         : timeline_x(session->run, session->cursor);
    session_zoom(session, in ? 0.5 : 2, x);
    /* Centre the cursor, so that what came before it is in view as well as what came after. */
    span = session->choice.span;
    shift_span(session, x - (span.low + span.high) / 2);
}

size_t cursor_to_worst(struct session *session, size_t rank)
{
    const struct run *run = session->run;
    enum quantity quantity = timeline_default_choice(run).quantity;
    session_set_quantity(session, quantity);
    size_t row = NO_ROW;
    size_t reached = 0;
    for (; reached < rank; reached++) {
        size_t next = timeline_next_largest(&session->whole, quantity, session->choice.hidden, row);
        if (next == NO_ROW)
            break;
        if (was_rounded_away(run, quantity, records_value(&run->records, quantity, next))) {
            fail(&session->message, "The %s were all rounded to 0, so none of them is the worst.",
                 reached ? "other pauses" : "pauses");
            break;
        }
        row = next;
    }
    if (row != NO_ROW)
        session_show_row(session, row);
    return reached;
}
