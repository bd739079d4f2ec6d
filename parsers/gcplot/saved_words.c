#include "parsers/gcplot/saved_words.h"

#include "base/mem.h"

static const struct {
    const char *word;
    size_t offset;
} flags[] = {
    {"cut_off", offsetof(struct run, cut_off)},
    {"has_loss", offsetof(struct run, has_loss)},
    {"lacks_sibling", offsetof(struct run, lacks_sibling)},
    {"whole_heap", offsetof(struct run, collects_whole_heap)},
    {"incremental", offsetof(struct run, collects_in_increments)},
    {"without_exit", offsetof(struct run, without_exit)},
    {"generations_guessed", offsetof(struct run, generations_guessed)},
    {"misses_late_stop", offsetof(struct run, misses_late_stop)},
    {"named", offsetof(struct run, label_is_name)},
    {"system", offsetof(struct run, is_system)},
};

static const char *const mark_kinds[MARK_KIND_COUNT] = {
    [MARK_NOTE] = "note",
    [MARK_WAIT] = "wait",
    [MARK_PRESSURE] = "pressure",
    [MARK_OUT_OF_MEMORY] = "out_of_memory",
};

static const char *const origins[] = {
    [ORIGIN_RECORDS] = "records",
    [ORIGIN_SAMPLE] = "sample",
    [ORIGIN_SUMMARY] = "summary",
};

void run_flags_write(struct buf *out, const struct run *run)
{
    size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (*(const bool *)((const char *)run + flags[i].offset))
            buf_printf(out, "%s%s", out->len > start ? " " : "", flags[i].word);
    }
}

void run_flags_read(struct run *run, struct text words)
{
    while (words.len) {
        struct text word = eat_field(&words, ' ');
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            if (text_equals(word, flags[i].word))
                *(bool *)((char *)run + flags[i].offset) = true;
        }
    }
}

const char *mark_kind_word(enum mark_kind kind)
{
    return mark_kinds[kind];
}

enum mark_kind mark_kind_of_word(struct text word)
{
    for (enum mark_kind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (text_equals(word, mark_kinds[kind]))
            return kind;
    }
    return MARK_NOTE;
}

const char *origin_word(enum origin origin)
{
    return origins[origin];
}

bool origin_of_word(struct text word, enum origin *origin)
{
    for (*origin = 0; *origin < COUNT_OF(origins); ++*origin) {
        if (text_equals(word, origins[*origin]))
            return true;
    }
    return false;
}

bool looks_like_formula(struct text text)
{
    char first = text_first(text_trim(text));
    return first != '\0' && strchr("=+-@'", first);
}
