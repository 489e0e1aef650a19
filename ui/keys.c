#include "ui/keys.h"

const struct binding bindings[] = {
    {{'1', '2', '3', '4', '5', '6', '7', '8', '9', '0'},
     ACT_VIEW,
     "change view; the selected function follows"},
    {{'j', PRESS_DOWN}, ACT_DOWN, "down, up"},
    {{'k', PRESS_UP}, ACT_UP, NULL},
    {{'l', PRESS_RIGHT}, ACT_OPEN, "open a row (again: with its small callees), close it"},
    {{'h', PRESS_LEFT}, ACT_CLOSE, NULL},
    {{PRESS_PAGE_DOWN}, ACT_PAGE_DOWN, "a page down, up"},
    {{PRESS_PAGE_UP}, ACT_PAGE_UP, NULL},
    {{CONTROL('D')}, ACT_HALF_DOWN, "half a page down, up"},
    {{CONTROL('U')}, ACT_HALF_UP, NULL},
    {{'g', PRESS_HOME}, ACT_FIRST, "first row, last row"},
    {{'G', PRESS_END}, ACT_LAST, NULL},
    {{PRESS_ENTER, ' '}, ACT_TOGGLE, "open or close; walk; zoom; keep a thread, range or label"},
    {{'*'}, ACT_HOT_PATH, "open the hot path from here; go to the next hottest line"},
    {{'H', PRESS_SHIFT_LEFT}, ACT_EXTEND_LEFT, "in the timeline, select a range; or drag"},
    {{'L', PRESS_SHIFT_RIGHT}, ACT_EXTEND_RIGHT, NULL},
    {{'e'}, ACT_EDIT, "open $EDITOR at this line, or the function's hottest"},
    {{'E'}, ACT_OPEN_ALL, "open all below, close all"},
    {{'C'}, ACT_CLOSE_ALL, NULL},
    {{']'}, ACT_NEXT_PATH, "next, previous of the ranked hot paths"},
    {{'['}, ACT_PREVIOUS_PATH, NULL},
    {{'/'}, ACT_SEARCH, "search by PCRE2 pattern (in any case, if all lower case)"},
    {{'n'}, ACT_NEXT_MATCH, "next, previous match"},
    {{'N'}, ACT_PREVIOUS_MATCH, NULL},
    {{'\\'}, ACT_FILTER, "filter: show only the matches"},
    {{'F'}, ACT_FINDING, "select the next finding; Enter goes to its evidence"},
    {{'a'}, ACT_MINE, "only your own code, or all code again"},
    {{'f'}, ACT_FOCUS, "focus: root the tree at this function"},
    {{'m'}, ACT_HIDE, "hide it: merge it into its callers"},
    {{'d'}, ACT_DROP, "drop the stacks through it"},
    {{'M'}, ACT_HIDE_MATCHES, "hide, drop all that the search matches"},
    {{'D'}, ACT_DROP_MATCHES, NULL},
    {{'c'}, ACT_COLLAPSE, "collapse its callees into it"},
    {{'r'}, ACT_RECURSION, "collapse recursion"},
    {{'p'}, ACT_GROUP, "group by class; again, by package; again, not at all"},
    {{'u'}, ACT_UNDO, "undo the last transform, thread, range or label"},
    {{'s'}, ACT_SORT, "sort functions and the trees by the next column"},
    {{PRESS_TAB}, ACT_METRIC, "next, previous metric"},
    {{PRESS_SHIFT_TAB}, ACT_PREVIOUS_METRIC, NULL},
    {{'%'}, ACT_PERCENT, "percent of the whole, or of the parent"},
    {{'i'}, ACT_DETAILS, "details of the row"},
    {{'y'}, ACT_COMMAND, "the command line that prints this view"},
    {{'w'}, ACT_WRITE, "write this view to a file, or the profile to a database"},
    {{'o'}, ACT_OTHER_PROFILE, "open another profile of the database"},
    {{'?'}, ACT_HELP, "this help"},
    {{PRESS_ESCAPE}, ACT_BACK, "back: end a search, zoom out, return"},
    {{'q'}, ACT_QUIT, "quit"},
    {{PRESS_WHEEL_DOWN}, ACT_WHEEL_DOWN, "scroll; a click selects, a second one opens"},
    {{PRESS_WHEEL_UP}, ACT_WHEEL_UP, NULL},
};

const size_t binding_count = COUNT_OF(bindings);

enum action action_for(uint32_t key)
{
    for (size_t i = 0; key && i < binding_count; i++)
        for (size_t k = 0; k < COUNT_OF(bindings[i].keys); k++)
            if (bindings[i].keys[k] == key)
                return bindings[i].action;
    return ACT_NONE;
}

void key_append_name(struct strbuf *out, uint32_t key)
{
    static const char *const special[] = {"Up",     "Down",    "Left", "Right", "PgUp",
                                          "PgDn",   "Home",    "End",  "up",    "Wheel down",
                                          "S-Left", "S-Right", "S-Tab"};
    if (key >= PRESS_UP && key - PRESS_UP < COUNT_OF(special))
        strbuf_puts(out, special[key - PRESS_UP]);
    else if (key == PRESS_ENTER || key == PRESS_TAB || key == PRESS_ESCAPE || key == ' ')
        strbuf_puts(out, key == PRESS_ENTER ? "Enter"
                         : key == PRESS_TAB ? "Tab"
                         : key == ' '       ? "Space"
                                            : "Esc");
    else
        strbuf_printf(out, key < ' ' ? "Ctrl-%c" : "%c", (char)(key < ' ' ? key + '@' : key));
}
