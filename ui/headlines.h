/* headlines.h - the findings above the tree, or else one sentence on the profile. */
#pragma once

#include "ui/view.h"

struct headlines {
    struct context *context; /* has the selection */
    VEC(char *) texts;
    bool are_findings;
    struct area drawn;
    size_t row_of[16], first; /* by row drawn, its text; the one at the top */
};

struct headlines headlines_open(struct context *context);
void headlines_free(struct headlines *headlines);
/* How many they take of a view of this height. */
size_t headlines_rows(const struct headlines *headlines, size_t height);
void headlines_draw(struct headlines *headlines, struct area area);
/* `at_top`: the cursor below them is in its first row, so that Up comes here. */
enum outcome headlines_act(struct headlines *headlines, enum action action, bool at_top);
/* Selects the finding at a screen line, or none. True if it was selected already. */
bool headlines_click(struct headlines *headlines, size_t y);
