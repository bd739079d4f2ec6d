#include "analysis/apps.h"

#include <stdlib.h>

#include "base/mem.h"

/* A tag is the name's last 15 characters, of which some versions then lose the last. */
enum { TAG_LENGTH = 15 };

static struct text short_tag(const char *label)
{
    struct text name = text_of(label);
    return text_head(text_drop(name, name.len - size_min(name.len, TAG_LENGTH)), TAG_LENGTH - 1);
}

static bool is_tag_of(const char *tag, const char *name)
{
    return strlen(tag) == TAG_LENGTH ? text_ends(text_of(name), tag)
                                     : text_equals(short_tag(name), tag);
}

bool same_app(const char *label, const char *other)
{
    return strcmp(label, other) == 0 || is_tag_of(label, other) || is_tag_of(other, label);
}

void app_names_add(struct app_names *names, const char *label)
{
    size_t known = names->tags.count;
    uint32_t number = intern_add(&names->tags, short_tag(label));
    names->fullest = mem_grow(names->fullest, &names->capacity, names->tags.count, sizeof(char *));
    if (number == known || strlen(label) > strlen(names->fullest[number]))
        names->fullest[number] = label;
}

const char *app_names_find(const struct app_names *names, const char *label)
{
    uint32_t number = 0;
    if (intern_find(&names->tags, short_tag(label), &number) &&
        same_app(label, names->fullest[number]))
        return names->fullest[number];
    return label;
}

void app_names_free(struct app_names *names)
{
    intern_free(&names->tags);
    free(names->fullest);
    *names = (struct app_names){0};
}
