#include "parsers/art/wrapped.h"

#include "base/mem.h"

/* Some consoles wrap at a blank, which is lost, and others inside a word. */
static bool starts_with_whole_word(struct text text)
{
    static const char *const words[] = {"young", "sticky", "partial", "concurrent", "copying",
                                        "mark",  "sweep",  "compact", "semispace",  "GC"};
    struct text word = eat_while(&text, is_letter);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equals(word, words[i]))
            return true;
    }
    return word.len == 0;
}

struct line wrapped_join(struct wrapped *wrapped, const struct line *line)
{
    if (wrapped->number != line->number) {
        wrapped->number = line->number;
        buf_truncate(&wrapped->first, 0);
        buf_add(&wrapped->first, line->previous);
    }
    struct line whole = *line;
    whole.text = buf_text(&wrapped->first);
    whole.previous = text_of("");
    prefix_split(&wrapped->prefixes, &whole);
    buf_truncate(&wrapped->joined, 0);
    buf_add(&wrapped->joined, text_trim(whole.message));
    if (starts_with_whole_word(line->message))
        buf_putc(&wrapped->joined, ' ');
    buf_add(&wrapped->joined, line->message);
    whole.message = buf_text(&wrapped->joined);
    return whole;
}

void wrapped_free(struct wrapped *wrapped)
{
    buf_free(&wrapped->first);
    buf_free(&wrapped->joined);
    prefix_context_free(&wrapped->prefixes);
}
