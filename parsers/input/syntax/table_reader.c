#include "parsers/input/syntax/table_reader.h"

#include <stdlib.h>

static void add_field(void *bytes, size_t len, void *context)
{
    struct table_reader *table = context;
    /* Further fields are dropped. Such a row is already wider than any usable header. */
    enum { FIELDS_MAX = 100000 };
    if (table->field_count > FIELDS_MAX)
        return;
    buf_add(&table->bytes, (struct text){bytes, len});
    table->ends =
        mem_grow(table->ends, &table->field_capacity, table->field_count + 1, sizeof(size_t));
    table->ends[table->field_count++] = table->bytes.len;
}

/* By default libcsv trims tabs, which may be the delimiter. */
static int is_padding(unsigned char c)
{
    return c == ' ';
}

static void split(struct table_reader *table, struct text text, char delimiter)
{
    if (!table->has_parser && csv_init(&table->parser, 0) != 0)
        mem_exhausted();
    table->has_parser = true;
    csv_set_space_func(&table->parser, is_padding);
    csv_set_delim(&table->parser, (unsigned char)delimiter);
    csv_set_blk_size(&table->parser, size_max(text.len, 128));
    buf_truncate(&table->bytes, 0);
    table->field_count = 0;
    /* Outside strict mode, memory is all that libcsv can fail on. */
    if (csv_parse(&table->parser, text.ptr, text.len, add_field, NULL, table) != text.len)
        mem_exhausted();
    csv_fini(&table->parser, add_field, NULL, table);
}

/* A spreadsheet that expected another delimiter saves each whole row as one quoted cell. */
static void split_row(struct table_reader *table, struct text text, char delimiter)
{
    split(table, text, delimiter);
    if (table->field_count != 1 || text_first(text) != '"')
        return;
    struct buf cell = table->bytes;
    table->bytes = (struct buf){0};
    split(table, buf_text(&cell), delimiter);
    buf_free(&cell);
}

struct text table_field(const struct table_reader *table, int column)
{
    if (column < 0 || (size_t)column >= table->field_count)
        return text_of("");
    size_t begin = column ? table->ends[column - 1] : 0;
    return text_trim((struct text){table->bytes.ptr + begin, table->ends[column] - begin});
}

static bool is_name_filler(char c)
{
    return is_blank(c) || c == '_' || c == '-' || c == '#' || c == '\'';
}

static bool names_agree(struct text a, struct text b)
{
    for (;; a = text_drop(a, 1), b = text_drop(b, 1)) {
        eat_while(&a, is_name_filler);
        eat_while(&b, is_name_filler);
        if (a.len == 0 || b.len == 0 || to_lower(a.ptr[0]) != to_lower(b.ptr[0]))
            return a.len == 0 && b.len == 0;
    }
}

int table_column(const struct table_reader *table, const char *name)
{
    int found = TABLE_NO_COLUMN;
    for (int column = 0; (size_t)column < table->field_count; column++) {
        if (names_agree(table_field(table, column), text_of(name)))
            found = found == TABLE_NO_COLUMN ? column : TABLE_COLUMN_TWICE;
    }
    return found;
}

/* The number of fields, not counting empty ones at the end. */
static size_t filled_width(const struct table_reader *table)
{
    size_t width = table->field_count;
    while (width && table_field(table, (int)width - 1).len == 0)
        width--;
    return width;
}

bool table_take_header(struct table_reader *table, const struct line *line, const char *column)
{
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        split_row(table, line->prefix.present ? line->message : line->text, *delimiter);
        if (table->field_count < 2 || table_column(table, column) == TABLE_NO_COLUMN)
            continue;
        table->delimiter = *delimiter;
        table->decimal_mark = '\0';
        table->behind_prefix = line->prefix.present;
        table->width = filled_width(table);
        table->last_fields = NO_FIELD_LENGTHS;
        return true;
    }
    return false;
}

/* Whether the commas belong to prose, as in "231,820,472 bytes allocated in the heap". */
static bool is_sentence(struct text text)
{
    bool has_word = false;
    for (size_t i = 1; i < text.len; i++) {
        struct text rest = text_drop(text, i);
        has_word |= text.ptr[i - 1] == ' ' && is_letter(text.ptr[i]);
        if (text.ptr[i - 1] == ',' && eat_while(&rest, is_digit).len != 3 &&
            !(text.ptr[i] == ' ' && has_word))
            return false;
    }
    return has_word;
}

void table_split(struct table_reader *table, const struct line *line)
{
    struct text text = table->behind_prefix ? line->message : line->text;
    split_row(table, text, table->delimiter);
    table->is_sentence = table->delimiter == ',' && !text_starts(text, "0,") && is_sentence(text);
}

static bool is_in_number(char c)
{
    return is_digit(c) || (c != '\0' && strchr("+-.,eE", c));
}

static bool is_numeric(struct text field)
{
    bool has_digit = is_digit(text_first(field)) || is_digit(text_first(text_drop(field, 1)));
    eat_while(&field, is_in_number);
    return has_digit && field.len == 0;
}

enum row_shape table_row_shape(const struct table_reader *table)
{
    size_t filled = filled_width(table);
    if (filled == 0 || table->is_sentence || text_first(table_field(table, 0)) == '#')
        return ROW_FOREIGN;
    size_t numbers = 0;
    for (int column = 0; (size_t)column < filled; column++)
        numbers += is_numeric(table_field(table, column));
    /*
     * A line of the right width without any number is usually a row of units, or a sentence. It
     * counts as a damaged row only if it has no blanks and whole rows came before it.
     */
    bool is_garbled = filled == table->width && table->last_fields.count &&
                      !text_contains(buf_text(&table->bytes), " ");
    if (table->field_count >= table->width && filled <= table->width)
        return numbers || is_garbled ? ROW_WHOLE : ROW_FOREIGN;
    if (numbers < 2 && !is_numeric(table_field(table, 0)))
        return ROW_FOREIGN;
    return filled > table->width ? ROW_LONG : ROW_SHORT;
}

bool table_looks_cut(const struct table_reader *table)
{
    /* If the field's length varies, more rows are needed before a shorter one is suspicious. */
    enum { ROWS_OF_ONE_LENGTH = 5, ROWS_OF_ANY_LENGTH = 20 };
    struct text last = table_field(table, (int)table->width - 1);
    size_t needed = table->last_fields.shortest == table->last_fields.longest ? ROWS_OF_ONE_LENGTH
                                                                              : ROWS_OF_ANY_LENGTH;
    return (table->last_fields.count >= needed && last.len < table->last_fields.shortest) ||
           text_ends(last, "e-0") || text_ends(last, "E-0");
}

bool table_is_blank(struct text field)
{
    static const char *const words[] = {"",    "NA",   "N/A",  "#N/A", "<NA>",
                                        "NaN", "null", "None", "-"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equals_nocase(field, words[i]))
            return true;
    }
    return false;
}

/* "1,234" or "12 345 678", up to whatever follows the last group. */
static bool eat_grouped(struct text *cursor, char separator, struct buf *digits)
{
    struct text rest = *cursor;
    struct text group = eat_while(&rest, is_digit);
    if (group.len < 1 || group.len > 3 || group.ptr[0] == '0' || text_first(rest) != separator)
        return false;
    buf_truncate(digits, 0);
    buf_add(digits, group);
    while (eat_char(&rest, separator)) {
        group = eat_while(&rest, is_digit);
        if (group.len != 3)
            return false;
        buf_add(digits, group);
    }
    *cursor = rest;
    return true;
}

static bool read_with_mark(struct text field, char mark, struct decimal *value)
{
    const char separators[] = {mark == '.' ? ',' : '.', ' ', '\''};
    struct buf plain = {0};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (eat_grouped(&field, separators[i], &plain)) {
            buf_add(&plain, field);
            field = buf_text(&plain);
            break;
        }
    }
    bool whole = eat_decimal_with(&field, mark, value) && field.len == 0;
    buf_free(&plain);
    return whole;
}

bool table_number(struct table_reader *table, struct text field, const char *what,
                  struct decimal *value, struct error *err)
{
    struct decimal with_comma;
    bool by_point = read_with_mark(field, '.', value);
    bool by_comma = read_with_mark(field, ',', &with_comma);
    if (!by_point && !by_comma)
        return fail(err, "expected %s, found %s", what, excerpt(field).text);
    char mark = by_point ? '.' : ',';
    if (by_point != by_comma && !table->decimal_mark)
        table->decimal_mark = mark;
    /* A spreadsheet whose locale groups thousands with points turns 1.234567 into 1.234.567. */
    if (by_point != by_comma && mark != table->decimal_mark &&
        memchr(field.ptr, table->decimal_mark, field.len)) {
        return fail(
            err, "%s has '%c' between thousands, but earlier numbers have it as their decimal mark",
            excerpt(field).text, table->decimal_mark);
    }
    bool ambiguous = by_point && by_comma && value->exponent != with_comma.exponent;
    if (ambiguous && !table->decimal_mark &&
        (table->delimiter != ',' || text_contains(field, ","))) {
        return fail(err,
                    "%s could have a decimal mark or a thousands separator; save the file without "
                    "thousands separators",
                    excerpt(field).text);
    }
    if (by_comma && (!by_point || table->decimal_mark == ','))
        *value = with_comma;
    return true;
}

bool table_scaled(struct table_reader *table, struct text field, const char *what, int power,
                  uint64_t *value, struct error *err)
{
    struct decimal number;
    if (!table_number(table, field, what, &number, err))
        return false;
    return (decimal_scale(number, power, value) && (power || decimal_is_whole(number))) ||
           fail(err, "expected %s, found %s", what, excerpt(field).text);
}

void table_reader_free(struct table_reader *table)
{
    if (table->has_parser)
        csv_free(&table->parser);
    buf_free(&table->bytes);
    free(table->ends);
}
