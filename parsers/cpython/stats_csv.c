/* CPython's stats CSV: one row for each collection, with columns found by name. */
#include "model/dataset.h"
#include "parsers/input/table.h"
#include "parsers/sink.h"

/* Fractions come first, since they settle the decimal mark for the counts. */
enum role {
    ROLE_PAUSE,
    ROLE_TIMESTAMP,
    ROLE_GENERATION,
    ROLE_PID,
    ROLE_EXAMINED,
    ROLE_COLLECTED,
    ROLE_UNCOLLECTABLE,
    ROLE_RSS,
    ROLE_COUNT,
    ROLE_IGNORED = ROLE_COUNT,
};

static const struct {
    const char *name;
    const char *what;
    uint64_t largest;
    int power;
    enum quantity quantity;
} roles[ROLE_COUNT] = {
    [ROLE_PAUSE] = {"collection_time", "collection_time in seconds", VALUE_MAX, 9, Q_PAUSE},
    [ROLE_TIMESTAMP] = {"timestamp", "a timestamp in seconds since 1970", TIME_MAX, 9},
    [ROLE_GENERATION] = {"generation_number", "a generation_number from 0 to 63 (the limit)",
                         GENERATIONS_MAX - 1},
    [ROLE_PID] = {"pid", "a pid", INT32_MAX},
    [ROLE_EXAMINED] = {"total_objects", "a count in total_objects", VALUE_MAX, 0, Q_EXAMINED},
    [ROLE_COLLECTED] = {"collected_cycles", "a count in collected_cycles", VALUE_MAX, 0,
                        Q_COLLECTED},
    [ROLE_UNCOLLECTABLE] = {"uncollectable", "a count in uncollectable", VALUE_MAX, 0,
                            Q_UNCOLLECTABLE},
    [ROLE_RSS] = {"rss_bytes", "a count in rss_bytes", VALUE_MAX, 0, Q_HEAP},
};

#define BIT(role) (1U << (role))
#define REQUIRED (BIT(ROLE_PAUSE) | BIT(ROLE_GENERATION))
#define STORED (~(BIT(ROLE_TIMESTAMP) | BIT(ROLE_GENERATION) | BIT(ROLE_PID)))

enum { PLAIN_WIDTH_MAX = 32 };

struct row {
    unsigned known;
    uint64_t values[ROLE_COUNT];
    struct clock clock;
};

struct state {
    struct table_reader table;
    bool in_table;
    int columns[ROLE_COUNT];
    uint8_t role_at[PLAIN_WIDTH_MAX];
    struct calendar calendar;
    struct sink *pid_sink; /* of the latest row with a pid */
    uint64_t pid;
    struct run_list runs; /* this file's, which may need sorting */
};

static void add_row(struct state *state, const struct row *row, struct sink *out)
{
    if (row->known & BIT(ROLE_PID)) {
        if (!state->pid_sink || state->pid != row->values[ROLE_PID]) {
            state->pid = row->values[ROLE_PID];
            state->pid_sink = sink_for_pid(out, (int64_t)state->pid);
        }
        out = state->pid_sink;
    }
    bool timed = row->known & BIT(ROLE_TIMESTAMP);
    struct records *records =
        sink_add_row(out, (int)row->values[ROLE_GENERATION],
                     timed ? (int64_t)row->values[ROLE_TIMESTAMP] : TIME_NONE);
    if (!records)
        return;
    for (unsigned left = row->known & STORED; left; left &= left - 1) {
        int role = __builtin_ctz(left);
        column_set(&records->columns[roles[role].quantity], records->count - 1, row->values[role]);
    }
    if (timed && records->timed_count == 1 && sink_listed_run(out)) {
        sink_run(out)->clock = row->clock;
        run_list_push(&state->runs, sink_run(out));
    }
}

/* A small number is no date: someone has made the times relative. */
static struct clock clock_of_seconds(uint64_t time_ns)
{
    return (struct clock){.kind = time_ns > 3650 * NS_PER_DAY ? CLOCK_UNIX : CLOCK_ELAPSED};
}

static bool read_timestamp(struct state *state, struct text field, struct row *row)
{
    struct text rest = field;
    struct civil_time time;
    if (eat_civil_time(&rest, &time) && rest.len == 0) {
        int64_t time_ns = calendar_place(&state->calendar, &time, &row->clock);
        row->values[ROLE_TIMESTAMP] = (uint64_t)time_ns;
        return time_ns >= 0;
    }
    /* A spreadsheet's 1.7982E+09 has lost all that mattered. */
    struct decimal seconds;
    struct error ignored = {""};
    if (!table_number(&state->table, field, "", &seconds, &ignored) || seconds.exponent > 0 ||
        !decimal_scale(seconds, 9, &row->values[ROLE_TIMESTAMP]))
        return false;
    row->clock = clock_of_seconds(row->values[ROLE_TIMESTAMP]);
    return row->values[ROLE_TIMESTAMP] <= TIME_MAX;
}

static bool read_field(struct state *state, enum role role, struct row *row, struct sink *out)
{
    struct text field = table_field(&state->table, state->columns[role]);
    struct error err = {""};
    if (table_is_blank(field) && !(REQUIRED & BIT(role)))
        return true;
    if (role == ROLE_TIMESTAMP) {
        if (read_timestamp(state, field, row))
            row->known |= BIT(role);
        else
            sink_damage(out, "expected %s, found %s; the row is kept without its time",
                        roles[role].what, excerpt(field).text);
        return true;
    }
    if (!table_scaled(&state->table, field, roles[role].what, roles[role].power, &row->values[role],
                      &err) ||
        row->values[role] > roles[role].largest) {
        fail(&err, "expected %s, found %s", roles[role].what, excerpt(field).text);
        sink_damage(out, "%s", err.message);
        return false;
    }
    row->known |= BIT(role);
    return true;
}

static void read_row(struct state *state, const struct line *line, struct sink *out)
{
    struct table_reader *table = &state->table;
    table_split(table, line);
    enum row_shape shape = table_row_shape(table);
    if (shape == ROW_FOREIGN)
        return;
    if (line->unterminated && (shape == ROW_SHORT || table_looks_cut(table))) {
        sink_cut_off(state->pid_sink ? state->pid_sink : out, "the file ends inside this row");
        return;
    }
    if (shape != ROW_WHOLE) {
        sink_damage(out, "expected %zu fields as in the header, found %zu", table->width,
                    table->field_count);
        return;
    }
    table_note_last_field(table, table_field(table, (int)table->width - 1).len);
    struct row row = {0};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (!read_field(state, role, &row, out))
            return;
    }
    add_row(state, &row, out);
}

static bool bind_columns(struct state *state, struct sink *out)
{
    memset(state->role_at, ROLE_IGNORED, sizeof state->role_at);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        int column = table_column(&state->table, roles[role].name);
        if (column == TABLE_COLUMN_TWICE) {
            sink_fail(out, "the header names %s twice; remove one of the two columns",
                      roles[role].name);
            return false;
        }
        if (column == TABLE_NO_COLUMN && REQUIRED & BIT(role)) {
            sink_explain_empty(out, "no GC data: the header has no %s column", roles[role].name);
            if (state->in_table)
                sink_damage(out, "this header has no %s column, so the rows below it are skipped",
                            roles[role].name);
            return false;
        }
        state->columns[role] = column;
        if (column >= 0 && column < PLAIN_WIDTH_MAX)
            state->role_at[column] = (uint8_t)role;
    }
    sink_explain_empty(out, "no GC data: this header has no rows below it");
    return true;
}

static enum feed_result feed(void *opaque, const struct line *line, struct sink *out)
{
    struct state *state = opaque;
    if (text_contains_nocase(line->message, "ion") &&
        (table_take_header(&state->table, line, roles[ROLE_PAUSE].name) ||
         table_take_header(&state->table, line, roles[ROLE_GENERATION].name))) {
        sink_end_execution(out);
        state->in_table = bind_columns(state, out);
    } else if (state->in_table) {
        read_row(state, line, out);
    }
    return state->in_table ? FEED_OPEN : FEED_IDLE;
}

/* Digits, and for seconds a fraction. Relies on the LF that ends every line it is given. */
static inline const char *plain_number(const char *at, int power, uint64_t *value)
{
    enum { DIGITS_MAX = 19 };
    static const uint32_t scale[] = {1,      10,      100,      1000,      10000,
                                     100000, 1000000, 10000000, 100000000, 1000000000};
    const char *begin = at;
    uint64_t digits = 0;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    ptrdiff_t whole = at - begin;
    ptrdiff_t decimals = 0;
    if (power && *at == '.') {
        for (at++; is_digit(*at); at++, decimals++)
            digits = digits * 10 + (uint64_t)(*at - '0');
        if (decimals == 0)
            return NULL;
    }
    if (whole == 0 || whole + power > DIGITS_MAX)
        return NULL;
    if (power && (decimals > power || *at == 'e' || *at == 'E')) {
        while (is_word(*at) || *at == '-' || *at == '+')
            at++;
        struct text rest = text_between(begin, at);
        struct decimal number;
        /* A positive exponent may be a spreadsheet's rounding, which needs a closer look. */
        bool sound = eat_decimal(&rest, &number) && rest.len == 0 && number.exponent <= 0;
        return sound && decimal_scale(number, power, value) ? at : NULL;
    }
    *value = digits * scale[power - decimals];
    return at;
}

/* Returns the end of the row, or NULL if libcsv has to look at it. */
static const char *plain_row(struct state *state, const char *at, struct row *row)
{
    const size_t width = state->table.width;
    const char delimiter = state->table.delimiter;
    const char *field = at;
    row->known = 0;
    for (size_t column = 0; column < width; column++) {
        enum role role = state->role_at[column];
        field = at;
        if (role == ROLE_IGNORED) {
            while (is_digit(*at) || *at == '.')
                at++;
        } else if (is_digit(*at)) {
            at = plain_number(at, roles[role].power, &row->values[role]);
            if (!at || row->values[role] > roles[role].largest)
                return NULL;
            row->known |= BIT(role);
        }
        if (*at++ != (column + 1 < width ? delimiter : '\n'))
            return NULL;
    }
    if ((row->known & REQUIRED) != REQUIRED)
        return NULL;
    if (row->known & BIT(ROLE_TIMESTAMP))
        row->clock = clock_of_seconds(row->values[ROLE_TIMESTAMP]);
    table_note_last_field(&state->table, (size_t)(at - 1 - field));
    return at;
}

/* Rows of bare numbers are nearly all rows, and libcsv would spend most of the time on them. */
static size_t feed_bulk(void *opaque, struct text *lines, struct sink *out)
{
    struct state *state = opaque;
    if (state->table.decimal_mark != '.' || state->table.width > PLAIN_WIDTH_MAX ||
        !text_ends(*lines, "\n"))
        return 0;
    size_t count = 0;
    struct row row = {0};
    for (const char *end = NULL; lines->len && (end = plain_row(state, lines->ptr, &row));
         count++) {
        add_row(state, &row, out);
        *lines = text_drop(*lines, (size_t)(end - lines->ptr));
    }
    return count;
}

/* A spreadsheet may have sorted the rows by anything. */
static void finish(void *opaque, struct sink *out)
{
    (void)out;
    struct state *state = opaque;
    for (size_t i = 0; i < state->runs.count; i++)
        records_sort_by_start(&state->runs.items[i]->records);
}

static void release(void *opaque)
{
    struct state *state = opaque;
    table_reader_free(&state->table);
    run_list_free(&state->runs);
}

const struct format cpython_csv_format = {
    .name = "cpython-csv",
    .summary = "CPython's stats CSV, with generation_number and collection_time",
    .runtime = RUNTIME_CPYTHON,
    .state_size = sizeof(struct state),
    .triggers = (const char *const[]){"generation_number", "generation number", "generation-number",
                                      "generationnumber", "collection_time", NULL},
    .feed = feed,
    .feed_bulk = feed_bulk,
    .finish = finish,
    .release = release,
};
