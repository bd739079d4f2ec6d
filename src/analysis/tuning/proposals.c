#include "analysis/tuning/proposals.h"

#include <stdlib.h>

#include "analysis/tuning/tuning.h"
#include "base/mem.h"

enum aim aim_of_goal(struct metric goal)
{
    const struct quantity_info *info = quantity_info(goal.quantity);
    if (goal.statistic <= STAT_TOTAL)
        return AIM_TIME;
    return info->unit == UNIT_SECONDS ? AIM_PAUSE : AIM_MEMORY;
}

double clues_major_share(const struct clues *clues)
{
    int major = run_major_generation(clues->base->runs.items[0]);
    return repeats_median(clues->base, metric_of(major, Q_PAUSE, STAT_TOTAL)) /
           repeats_median(clues->base, metric_total(Q_PAUSE));
}

void knobs_begin(struct knobs *knobs)
{
    knobs->items = mem_resize(knobs->items, knobs->count + 1, sizeof *knobs->items);
    knobs->items[knobs->count++] = (struct strings){0};
}

void knobs_add(struct knobs *knobs, const char *format, ...)
{
    struct buf setting = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&setting, format, args);
    va_end(args);
    strings_push(&knobs->items[knobs->count - 1], buf_take(&setting));
}

void knobs_free(struct knobs *knobs)
{
    for (size_t i = 0; i < knobs->count; i++)
        strings_free(&knobs->items[i]);
    free(knobs->items);
}

static bool is_in_name(char c)
{
    return !is_digit(c) && c != '=' && c != ' ';
}

struct text setting_name(struct text setting)
{
    return eat_while(&setting, is_in_name);
}

bool setting_has(const char *setting, struct text name)
{
    for (struct text rest = text_of(setting); rest.len;) {
        if (text_same(setting_name(eat_field(&rest, ' ')), name))
            return true;
    }
    return false;
}
