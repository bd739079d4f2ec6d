#include "parsers/cpython/debug_message.h"

#include "base/clock.h"
#include "model/column.h"

/* Small enough that the three generations can be added up. */
static bool eat_count(struct text *cursor, uint64_t *count)
{
    return eat_u64(cursor, count) && *count <= VALUE_MAX / 4;
}

/* ", 612 unreachable, 0 uncollectable": the first number includes the second. */
static bool eat_counts(struct text *cursor, struct debug_message *message)
{
    struct text rest = *cursor;
    uint64_t unreachable = 0;
    uint64_t uncollectable = 0;
    if (!eat(&rest, ", ") || !eat_count(&rest, &unreachable) || !eat(&rest, " unreachable, ") ||
        !eat_count(&rest, &uncollectable) || !eat(&rest, " uncollectable") ||
        uncollectable > unreachable)
        return false;
    message->has_counts = true;
    message->collected = unreachable - uncollectable;
    message->uncollectable = uncollectable;
    *cursor = rest;
    return true;
}

/* ", 0.0012s elapsed". The C library writes a comma if the program has set such a locale. */
static bool eat_pause(struct text *cursor, struct debug_message *message)
{
    struct text rest = *cursor;
    uint64_t seconds = 0;
    int steps = 0;
    if (!eat(&rest, ", ") || !eat_u64(&rest, &seconds) || seconds >= VALUE_MAX / NS_PER_S ||
        !(eat_char(&rest, '.') || eat_char(&rest, ',')) || !eat_digits(&rest, 4, &steps) ||
        !eat(&rest, "s elapsed"))
        return false;
    message->has_pause = message->has_ended = true;
    message->pause_ns = seconds * NS_PER_S + (uint64_t)steps * 100 * NS_PER_US;
    *cursor = rest;
    return true;
}

bool eat_debug_piece(struct text *cursor, struct debug_message *message)
{
    *message = (struct debug_message){.kind = DEBUG_DONE_PIECE};
    eat_counts(cursor, message);
    eat_pause(cursor, message);
    return message->has_counts || message->has_pause;
}

static enum debug_kind read_done(struct text *cursor, struct debug_message *message)
{
    eat_debug_piece(cursor, message);
    /* 2.7 ends with a full stop, also when its clock failed. */
    message->has_ended |= eat_char(cursor, '.');
    return !message->has_ended && text_first(*cursor) == ',' ? DEBUG_BAD_DONE : DEBUG_DONE;
}

static enum debug_kind read_objects(struct text *cursor, struct debug_message *message)
{
    for (int generation = 0; generation < CPYTHON_GENERATIONS; generation++) {
        if (!eat_char(cursor, ' ') || !eat_count(cursor, &message->objects[generation]))
            return DEBUG_TORN_OBJECTS;
    }
    bool has_fourth = text_first(*cursor) == ' ' && is_digit(text_first(text_drop(*cursor, 1)));
    return has_fourth ? DEBUG_TORN_OBJECTS : DEBUG_OBJECTS;
}

static enum debug_kind read_collecting(struct text *cursor, struct debug_message *message)
{
    /* Editors and chat programs make one character of the three dots. */
    bool sound = eat_digits(cursor, 1, &message->generation) &&
                 message->generation < CPYTHON_GENERATIONS &&
                 (eat(cursor, "...") || eat(cursor, "\xE2\x80\xA6"));
    return sound ? DEBUG_COLLECTING : DEBUG_BAD_COLLECTING;
}

bool eat_debug_message(struct text *cursor, struct debug_message *message)
{
    struct text rest = *cursor;
    if (eat(&rest, "gc: collecting generation ")) {
        message->kind = read_collecting(&rest, message);
    } else if (eat(&rest, "gc: objects in each generation:")) {
        message->kind = read_objects(&rest, message);
    } else if (eat(&rest, "gc: objects in permanent generation: ")) {
        eat_while(&rest, is_digit);
        message->kind = DEBUG_PERMANENT;
    } else if (eat(&rest, "gc: done")) {
        message->kind = read_done(&rest, message);
    } else {
        return false;
    }
    *cursor = rest;
    return true;
}
