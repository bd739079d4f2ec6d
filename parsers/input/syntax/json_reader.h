/*
 * A streaming JSON reader. Heap snapshots reach gigabytes and hold invalid UTF-8, so no tree is
 * built and any byte may stand in a string.
 *
 *     json_enter_object(json);
 *     while (json_next_key(json, &key))
 *         read one value, or json_skip(json);
 *
 * After the first error every call returns false, so one check at the end is enough.
 * A returned text is valid until the next call.
 */
#ifndef GCPLOT_PARSERS_INPUT_SYNTAX_JSON_READER_H
#define GCPLOT_PARSERS_INPUT_SYNTAX_JSON_READER_H

#include "base/number.h"
#include "parsers/input/stream.h"

enum { JSON_DEPTH_MAX = 256, JSON_STRING_BYTES_MAX = 16 * 1024 * 1024 };

struct json {
    struct stream *in;
    uint64_t line; /* from 1 */
    int depth;
    bool at_first; /* nothing has been read yet in the innermost array or object */
    bool cut_off;  /* the error is that the input ended */
    struct buf string;
    struct error error;
};

void json_open(struct json *json, struct stream *in);
void json_close(struct json *json);

static inline bool json_ok(const struct json *json)
{
    return !failed(&json->error);
}

/* The first byte of the next value, which tells its kind; NUL at the end of the input. */
char json_peek(struct json *json);

bool json_enter_object(struct json *json);
bool json_enter_array(struct json *json);

/* These move to the next member. At the closing bracket they consume it and return false. */
bool json_next_key(struct json *json, struct text *key);
bool json_next_item(struct json *json);

bool json_string(struct json *json, struct text *value);

/* Like json_string, but keeps only about the first `wanted` bytes, and allows up to 256 MiB. */
bool json_string_head(struct json *json, size_t wanted, struct text *value);

bool json_number(struct json *json, struct decimal *value);
bool json_u64(struct json *json, uint64_t *value);
bool json_bool(struct json *json, bool *value);

/* Takes a null if that is what comes next. */
bool json_take_null(struct json *json);

/*
 * Reads items of an array of unsigned integers, quickly. Returns how many; fewer than `room` means
 * that the array has ended and been left, or an error.
 */
size_t json_u64_items(struct json *json, uint64_t *values, size_t room);

bool json_skip(struct json *json);

/* Appends a string's contents from just after its opening quote, and moves past the closing one. */
bool json_unescape(struct text *cursor, struct buf *out);

/* Whether `head` starts an object that does not end within it. Only 64 KiB are looked at. */
bool json_head_goes_on(struct text head);

/* Whether json_head_goes_on is true and `head` is under 64 KiB, so that reading more may help. */
bool json_head_is_short(struct text head);

/* Whether `head` starts an object with this top-level key, whose value starts with `opener`. */
bool json_head_has_key(struct text head, const char *key, char opener);

#endif
