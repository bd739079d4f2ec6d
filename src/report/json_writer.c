#include "report/json_writer.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"

static void quote(struct buf *out, struct text text)
{
    buf_putc(out, '"');
    while (text.len) {
        uint32_t codepoint = utf8_next(&text);
        if (codepoint == '"' || codepoint == '\\')
            buf_putc(out, '\\');
        if (utf8_is_control(codepoint))
            buf_printf(out, "\\u%04x", (unsigned)codepoint);
        else
            utf8_add(out, codepoint);
    }
    buf_putc(out, '"');
}

static void new_line(struct json_writer *writer)
{
    buf_putc(writer->out, '\n');
    for (int level = 0; level < writer->depth; level++)
        buf_puts(writer->out, "  ");
}

static void begin_member(struct json_writer *writer, const char *key)
{
    if (writer->depth && !writer->is_empty)
        buf_puts(writer->out, writer->one_line_depth ? ", " : ",");
    if (writer->depth && !writer->one_line_depth)
        new_line(writer);
    writer->is_empty = false;
    if (key) {
        quote(writer->out, text_of(key));
        buf_puts(writer->out, ": ");
    }
}

void json_begin(struct json_writer *writer, const char *key, char bracket)
{
    begin_member(writer, key);
    buf_putc(writer->out, bracket);
    writer->depth++;
    writer->is_empty = true;
}

void json_begin_one_line(struct json_writer *writer, const char *key, char bracket)
{
    json_begin(writer, key, bracket);
    if (!writer->one_line_depth)
        writer->one_line_depth = writer->depth;
}

void json_end(struct json_writer *writer, char bracket)
{
    writer->depth--;
    if (!writer->is_empty && !writer->one_line_depth)
        new_line(writer);
    if (writer->depth < writer->one_line_depth)
        writer->one_line_depth = 0;
    buf_putc(writer->out, bracket);
    writer->is_empty = false;
    if (writer->depth == 0)
        buf_putc(writer->out, '\n');
}

void json_put_text(struct json_writer *writer, const char *key, struct text text)
{
    begin_member(writer, key);
    quote(writer->out, text);
}

static void put_literal(struct json_writer *writer, const char *key, const char *literal)
{
    begin_member(writer, key);
    buf_puts(writer->out, literal);
}

void json_put_string(struct json_writer *writer, const char *key, const char *string)
{
    if (string)
        json_put_text(writer, key, text_of(string));
    else
        put_literal(writer, key, "null");
}

void json_put_number(struct json_writer *writer, const char *key, double number)
{
    put_literal(writer, key, isfinite(number) ? format_exact(number).text : "null");
}

void json_put_bool(struct json_writer *writer, const char *key, bool value)
{
    put_literal(writer, key, value ? "true" : "false");
}

void json_put_strings(struct json_writer *writer, const char *key, const struct strings *list)
{
    json_begin_one_line(writer, key, '[');
    for (size_t i = 0; i < list->count; i++)
        json_put_string(writer, NULL, list->items[i]);
    json_end(writer, ']');
}
