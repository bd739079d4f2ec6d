#include "tests/unit/unit.h"

#include <inttypes.h>

#include "base/mem.h"
#include "parsers/input/syntax/json_reader.h"

/* A document that arrives a few bytes at a time, so that every token is split somewhere. */
struct document {
    struct text rest;
    size_t piece_bytes;
    struct stream in;
    struct json json;
};

static size_t read_piece(void *context, char *into, size_t room, struct stream_fault *fault)
{
    (void)fault;
    struct document *document = context;
    struct text piece = text_head(document->rest, size_min(room, document->piece_bytes));
    memcpy(into, piece.ptr, piece.len);
    document->rest = text_drop(document->rest, piece.len);
    return piece.len;
}

static struct json *open_document(struct document *document, struct text text, size_t piece_bytes)
{
    *document = (struct document){.rest = text, .piece_bytes = piece_bytes};
    stream_open(&document->in, (struct stream_source){.read = read_piece, .context = document});
    json_open(&document->json, &document->in);
    return &document->json;
}

static void close_document(struct document *document)
{
    json_close(&document->json);
    stream_close(&document->in);
}

TEST(strings_are_unescaped_and_may_hold_any_byte)
{
    static const char *const cases[][2] = {
        {"\"\"", ""},
        {"\"bad\xff\xfe\xc3\"", "bad\xff\xfe\xc3"},
        {"\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"\\/\b\f\n\r\t"},
        {"\"ends in \\\\\"", "ends in \\"},
        {"\"\\u001b\\u00E9\\ud83d\\ude00\"", "\x1b\xc3\xa9\xf0\x9f\x98\x80"},
    };
    for (size_t i = 0; i < COUNT_OF(cases) * 9; i++) {
        struct document document;
        struct text value;
        assert_true(
            json_string(open_document(&document, text_of(cases[i / 9][0]), 1 + i % 9), &value));
        assert_true(text_equals(value, cases[i / 9][1]));
        close_document(&document);
    }
}

TEST(arrays_of_integers_read_the_same_in_any_layout)
{
    enum { COUNT = 2000 };
    static const char *const separators[] = {",", ",", ",", "\n,", ",\n", ", ", " \r\n,\n  "};
    uint64_t seed = 1;
    uint64_t written[COUNT] = {UINT64_MAX};
    struct buf text = {0};
    buf_printf(&text, "[%" PRIu64, written[0]);
    uint64_t lines = 1;
    for (size_t i = 1; i < COUNT; i++) {
        const char *separator = separators[random_below(&seed, COUNT_OF(separators))];
        written[i] = ~random_below(&seed, UINT64_MAX) * seed >> random_below(&seed, 64);
        buf_printf(&text, "%s%" PRIu64, separator, written[i]);
        for (const char *c = separator; *c; c++)
            lines += *c == '\n';
    }
    buf_putc(&text, ']');
    for (size_t piece_bytes = 1; piece_bytes < 100000; piece_bytes *= 3) {
        struct document document;
        struct json *json = open_document(&document, buf_text(&text), piece_bytes);
        uint64_t read[COUNT + 1];
        json_enter_array(json);
        assert_int_equal(json_u64_items(json, read, 7), 7);
        assert_int_equal(json_u64_items(json, read + 7, COUNT - 6), COUNT - 7);
        assert_true(json_ok(json));
        assert_memory_equal(read, written, sizeof written);
        assert_int_equal(json->line, lines);
        close_document(&document);
    }
    buf_free(&text);
}

TEST(only_whole_numbers_that_fit_are_integers)
{
    static const char *const items[] = {"18446744073709551616", "-1", "1.5", "1e3", "", "null"};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        struct buf text = {0};
        buf_printf(&text, "[1,2,%s,3%40s]", items[i], "");
        struct document document;
        struct json *json = open_document(&document, buf_text(&text), 1000);
        uint64_t read[8];
        json_enter_array(json);
        assert_int_equal(json_u64_items(json, read, COUNT_OF(read)), 2);
        assert_true(!json_ok(json) && !json->cut_off);
        close_document(&document);
        buf_free(&text);
    }
}

TEST(every_beginning_of_a_document_is_cut_off)
{
    struct text whole =
        text_of("{\"a\": [1, -2.5e3, true, false, null], \"b\\n\": {\"c\": \"\\\"\"}}");
    for (size_t len = 0; len <= whole.len; len++) {
        struct document document;
        struct json *json = open_document(&document, text_head(whole, len), 3);
        assert_int_equal(json_skip(json), len == whole.len);
        assert_int_equal(json->cut_off, len < whole.len);
        assert_int_equal(json_head_goes_on(text_head(whole, len)), len < whole.len);
        close_document(&document);
    }
}

TEST(bad_syntax_is_not_mistaken_for_a_cut)
{
    static const char *const texts[] = {"[1,]",       "[,1]",   "[1 2]",      "{\"a\" 1}",
                                        "{\"a\":1,}", "{a:1}",  "[\"\\x\"]",  "[1}",
                                        "[nil]",      "[[] 1]", "[\"\\u12\"]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct document document;
        struct json *json = open_document(&document, text_of(texts[i]), 100);
        assert_false(json_skip(json) || json->cut_off);
        close_document(&document);
    }
}

TEST(nesting_is_limited)
{
    char brackets[10000];
    memset(brackets, '[', sizeof brackets);
    struct document document;
    struct json *json = open_document(&document, (struct text){brackets, sizeof brackets}, 100);
    assert_false(json_skip(json));
    assert_non_null(strstr(json->error.message, "256 deep"));
    close_document(&document);
}

TEST(only_top_level_keys_are_found_in_a_head)
{
    struct text head = text_of(" {\"a\": {\"b\": []}, \"c\": [1, 2");
    assert_true(json_head_has_key(head, "a", '{') && json_head_has_key(head, "c", '['));
    assert_false(json_head_has_key(head, "a", '[') || json_head_has_key(head, "b", '['));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_are_unescaped_and_may_hold_any_byte),
        cmocka_unit_test(arrays_of_integers_read_the_same_in_any_layout),
        cmocka_unit_test(only_whole_numbers_that_fit_are_integers),
        cmocka_unit_test(every_beginning_of_a_document_is_cut_off),
        cmocka_unit_test(bad_syntax_is_not_mistaken_for_a_cut),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(only_top_level_keys_are_found_in_a_head),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
