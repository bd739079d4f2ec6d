/* The one table of keys. Views see only actions, and the help is made from this table. */
#ifndef GCPLOT_TUI_KEYS_H
#define GCPLOT_TUI_KEYS_H

#include "base/number.h"

/* A key is a Unicode character, or one of these. */
enum {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1B,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_BACK_TAB,
    PRESS_BACKSPACE,
    PRESS_CLICK,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_RESIZE,
};

struct press {
    uint32_t key;
    int x; /* of the mouse, on the screen */
    int y;
};

enum action {
    ACTION_NONE,
    ACTION_VIEW,
    ACTION_NEXT_VIEW,
    ACTION_PREVIOUS_VIEW,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_HOME,
    ACTION_END,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_WORST,
    ACTION_PREVIOUS_WORST,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ZOOM_RESET,
    ACTION_STEP_BACK,
    ACTION_STEP_FORWARD,
    ACTION_QUANTITY,
    ACTION_PREVIOUS_QUANTITY,
    ACTION_MEMORY,
    ACTION_LOG,
    ACTION_GENERATIONS,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_FILTER,
    ACTION_NEXT_RUN,
    ACTION_PREVIOUS_RUN,
    ACTION_PAUSE,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_CLICK,
    ACTION_WHEEL_UP,
    ACTION_WHEEL_DOWN,
    ACTION_ANSWER, /* has no key: the text typed at a prompt */
};

struct binding {
    const char *heading; /* starts a group in the help; or NULL */
    enum action action;
    uint32_t keys[2];
    uint32_t last_key; /* if not 0, every key from keys[0] to this one */
    const char *help;
};

/* Returns the bindings. The last has ACTION_NONE. */
const struct binding *key_table(void);

enum action action_of_key(uint32_t key);

/* The keys as shown to the user: all of a binding's ("← h"), or an action's first ("←"). */
struct label binding_keys(const struct binding *binding);
struct label action_key(enum action action);

#endif
