/* The layouts in which adb and Android's IDEs show a line of logcat. */
#ifndef GCPLOT_PARSERS_INPUT_LINES_LOGCAT_PREFIX_H
#define GCPLOT_PARSERS_INPUT_LINES_LOGCAT_PREFIX_H

#include "parsers/input/lines/prefix.h"

/*
 * If line->message starts with a logcat prefix, or follows a header of the "long" layout, stores
 * the time, pid and tag in line->prefix and leaves only the app's text in line->message. Otherwise
 * returns false and changes nothing.
 */
bool logcat_split(struct prefix_context *context, struct line *line);

/* Returns the name, or "" if it is one of Android Studio's placeholders, "?" and "pid-4312". */
struct text logcat_known_package(struct text name);

/* Whether the runtime uses this tag in every process, so that it does not identify an app. */
bool logcat_tag_is_shared(struct text tag);

/* A process logs under the last 14 or 15 characters of its name, so such a tag may be cut. */
static inline bool logcat_tag_may_be_cut(struct text tag)
{
    return tag.len == 14 || tag.len == 15;
}

#endif
