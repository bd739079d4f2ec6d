/* The layouts in which adb and Android's IDEs show a line of logcat. */
#ifndef GCPLOT_PARSERS_INPUT_LINES_LOGCAT_PREFIX_H
#define GCPLOT_PARSERS_INPUT_LINES_LOGCAT_PREFIX_H

#include "parsers/input/lines/prefix.h"

/*
 * If line->message starts with a logcat prefix, or stands under a header of the "long" layout,
 * moves what that says into line->prefix. Otherwise changes nothing.
 */
bool logcat_split(struct prefix_context *context, struct line *line);

/* The name, or nothing if it is the "?" or "pid-4312" that Android Studio shows for want of one. */
struct text logcat_known_package(struct text name);

/* Whether the tag is one that the runtime uses in every process, and so names none. */
bool logcat_tag_is_shared(struct text tag);

/* Whether the tag is as long as the tail of its name that a process logs under. */
static inline bool logcat_tag_may_be_cut(struct text tag)
{
    return tag.len == 14 || tag.len == 15;
}

#endif
