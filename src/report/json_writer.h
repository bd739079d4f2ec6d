/* Writes indented JSON that is always valid UTF-8. key is NULL inside an array and at the top. */
#ifndef GCPLOT_REPORT_JSON_WRITER_H
#define GCPLOT_REPORT_JSON_WRITER_H

#include "base/buf.h"

struct json_writer {
    struct buf *out;
    int depth;
    int one_line_depth; /* from this depth on, members share a line; 0 if none do */
    bool is_empty;      /* nothing has been written in the innermost container */
};

/* bracket is '{' or '['. */
void json_begin(struct json_writer *writer, const char *key, char bracket);
void json_begin_one_line(struct json_writer *writer, const char *key, char bracket);
void json_end(struct json_writer *writer, char bracket);

void json_put_text(struct json_writer *writer, const char *key, struct text text);

/* NULL is written as null. */
void json_put_string(struct json_writer *writer, const char *key, const char *string);

/* Unrounded. What is not finite is written as null. */
void json_put_number(struct json_writer *writer, const char *key, double number);
void json_put_bool(struct json_writer *writer, const char *key, bool value);
void json_put_strings(struct json_writer *writer, const char *key, const struct strings *list);

#endif
