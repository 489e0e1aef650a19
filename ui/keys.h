/* keys.h - from a key to an action. One table serves dispatch and the help screen. */
#pragma once

#include "src/base/str.h"

/* A key is a Unicode character, or one of these. */
enum special_key {
    PRESS_NOTHING = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_SHIFT_LEFT,
    PRESS_SHIFT_RIGHT,
    PRESS_SHIFT_TAB,
    PRESS_CLICK,
    PRESS_RELEASE, /* of the button, perhaps somewhere else */

    PRESS_HANG_UP, /* the terminal is gone */
};

#define CONTROL(letter) ((letter)&0x1F)

struct press {
    uint32_t key;
    size_t x, y; /* of a click */
};

enum action {
    ACT_NONE,
    ACT_UP,
    ACT_DOWN,
    ACT_PAGE_UP,
    ACT_PAGE_DOWN,
    ACT_HALF_UP,
    ACT_HALF_DOWN,
    ACT_FIRST,
    ACT_LAST,
    ACT_WHEEL_UP,
    ACT_WHEEL_DOWN,
    ACT_CLOSE,
    ACT_OPEN,
    ACT_TOGGLE,
    ACT_EXTEND_LEFT,
    ACT_EXTEND_RIGHT,
    ACT_EDIT,
    ACT_HOT_PATH,
    ACT_OPEN_ALL,
    ACT_CLOSE_ALL,
    ACT_NEXT_PATH,
    ACT_PREVIOUS_PATH,
    ACT_VIEW,
    ACT_SEARCH,
    ACT_NEXT_MATCH,
    ACT_PREVIOUS_MATCH,
    ACT_FILTER,
    ACT_FOCUS,
    ACT_HIDE,
    ACT_DROP,
    ACT_COLLAPSE,
    ACT_RECURSION,
    ACT_GROUP,
    ACT_HIDE_MATCHES,
    ACT_DROP_MATCHES,
    ACT_MINE,
    ACT_FINDING,
    ACT_UNDO,
    ACT_SORT,
    ACT_METRIC,
    ACT_PREVIOUS_METRIC,
    ACT_PERCENT,
    ACT_DETAILS,
    ACT_COMMAND,
    ACT_WRITE,
    ACT_OTHER_PROFILE,
    ACT_HELP,
    ACT_BACK,
    ACT_QUIT,
};

struct binding {
    uint32_t keys[11];
    enum action action;
    const char *help; /* NULL continues the entry before it */
};

extern const struct binding bindings[];
extern const size_t binding_count;

enum action action_for(uint32_t key);
/* Appends the name that help shows for a key. */
void key_append_name(struct strbuf *out, uint32_t key);
