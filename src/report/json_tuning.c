#include "report/json_tuning.h"

#include "report/json_diff.h"

static void put_candidate(struct json_writer *writer, const struct candidate *candidate,
                          enum naming naming)
{
    const struct repeats *repeats = &candidate->repeats;
    json_begin(writer, NULL, '{');
    json_put_string(writer, "setting", candidate->setting);
    json_put_number(writer, "runs", (double)candidate->runs.count);
    json_begin(writer, "metrics", '{');
    for (size_t i = 0; i < repeats->spread_count; i++)
        json_put_number(writer, metric_name(repeats->spreads[i].metric, naming).text,
                        spread_median(&repeats->spreads[i]));
    json_end(writer, '}');
    json_begin_one_line(writer, "partial", '[');
    for (size_t i = 0; i < repeats->spread_count; i++) {
        if (repeats->spreads[i].partial)
            json_put_string(writer, NULL, metric_name(repeats->spreads[i].metric, naming).text);
    }
    json_end(writer, ']');
    json_put_string(writer, "rejected", candidate->why_rejected);
    json_end(writer, '}');
}

static void put_confirmation(struct json_writer *writer, const struct tuning *tuning)
{
    const struct comparison *fresh = tuning_confirmation(tuning);
    if (!fresh) {
        json_put_string(writer, "confirmation", NULL);
        return;
    }
    json_begin(writer, "confirmation", '{');
    json_put_string(writer, "setting", tuning->favourite->setting);
    json_put_number(writer, "base_runs", (double)fresh->base->runs.count);
    json_put_number(writer, "new_runs", (double)fresh->new->runs.count);
    json_put_differences(writer, fresh);
    json_end(writer, '}');
}

void json_put_tuning(struct json_writer *writer, const struct tuning *tuning)
{
    static const char *const conclusions[] = {
        [CONCLUSION_WINNER] = "winner",
        [CONCLUSION_NOTHING_TO_GAIN] = "nothing-to-gain",
        [CONCLUSION_NOTHING_TO_TRY] = "nothing-to-try",
        [CONCLUSION_NONE_TESTED] = "all-rejected",
        [CONCLUSION_NONE_BETTER] = "none-better",
        [CONCLUSION_NOT_CONFIRMED] = "unconfirmed",
        [CONCLUSION_UNEXPLAINED] = "unexplained",
        [CONCLUSION_CUT_SHORT] = "cut-short",
    };
    enum naming naming = tuning->candidates[0]->runs.items[0]->naming;
    bool has_winner = tuning->conclusion == CONCLUSION_WINNER;
    json_begin(writer, "tuning", '{');
    json_put_string(writer, "goal", metric_name(tuning->goal, naming).text);
    json_put_string(writer, "winner", has_winner ? tuning->favourite->setting : NULL);
    json_put_string(writer, "apply", tuning->apply);
    json_put_string(writer, "conclusion", conclusions[tuning->conclusion]);
    json_put_bool(writer, "cut_short", tuning->was_cut_short);
    json_put_number(writer, "runs", (double)tuning->run_count);
    json_put_number(writer, "elapsed", tuning->elapsed_s);
    json_begin(writer, "candidates", '[');
    for (size_t i = 0; i < tuning->count; i++)
        put_candidate(writer, tuning->candidates[i], naming);
    json_end(writer, ']');
    put_confirmation(writer, tuning);
    json_end(writer, '}');
}
