/* line.h - a line of text that is safe to show, in runs of one tone each. */
#pragma once

#include "src/base/text.h"

enum tone {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_FAINT,
    TONE_HOT,
    TONE_WARM,
    TONE_COOL, /* also: better than before */
    TONE_DOUBT,
    /* Only the browser draws these: a match, and filled boxes. */
    TONE_MATCH,
    TONE_BOX_RED,
    TONE_BOX_ORANGE,
    TONE_BOX_YELLOW,
    TONE_BOX_GREEN,
    TONE_BOX_GREY,
    TONE_BOX_MATCH,
    TONE_BOX_CURSOR,
    TONE_COUNT
};

struct run {
    size_t end; /* in the text */
    enum tone tone;
};

/* All zeros is an empty one. */
struct line {
    struct strbuf text;
    VEC(struct run) runs;
};

/* Appends text, with whatever a terminal would obey spelled as an escape. */
void line_add(struct line *line, enum tone tone, struct str text);
void line_printf(struct line *line, enum tone tone, const char *format, ...) PRINTF_LIKE(3, 4);
void line_pad(struct line *line, size_t spaces);
size_t line_width(const struct line *line);
void line_clear(struct line *line);
void line_free(struct line *line);
