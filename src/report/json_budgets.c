#include "report/json_budgets.h"

#include <math.h>

static void put_check(struct json_writer *writer, const struct check *check, bool compared)
{
    double value = check->reading.answer == ANSWER_VALUE ? check->reading.value : NAN;
    double change = check->verdict ? check->change : NAN;
    json_begin_one_line(writer, NULL, '{');
    json_put_string(writer, "rule", check->rule->text);
    json_put_number(writer, "run", (double)check->index);
    json_put_number(writer, "value", check->rule->relative ? change : value);
    json_put_bool(writer, "broken", check->broken);
    if (compared) {
        json_put_number(writer, "base", check->verdict ? check->base : NAN);
        json_put_number(writer, "new", value);
        json_put_string(writer, "verdict", check->verdict);
    }
    json_end(writer, '}');
}

void json_put_budgets(struct json_writer *writer, const struct budgets *budgets)
{
    json_begin(writer, "budgets", '[');
    for (size_t i = 0; i < budgets->check_count; i++) {
        if (budgets->checks[i].reading.answer != ANSWER_NONE)
            put_check(writer, &budgets->checks[i], budgets->compared);
    }
    json_end(writer, ']');
}
