/*
 * text.h - UTF-8 text on its way into the model and out to a terminal.
 *
 * Widths and the choice between Unicode and ASCII follow the locale's LC_CTYPE.
 */
#pragma once

#include "src/base/str.h"

/* Decodes the first character. Returns its length, or 0 if s does not start with valid UTF-8. */
size_t utf8_decode(struct str s, uint32_t *code);
void utf8_append(struct strbuf *out, uint32_t code);
/* True for valid UTF-8 with no NUL. */
bool utf8_is_clean(struct str s);
/* Appends s with each invalid byte and NUL spelled \xNN, so that distinct names stay distinct. */
void utf8_append_clean(struct strbuf *out, struct str s);

/* `unicode` where the locale can show it, otherwise `ascii`. */
const char *text_glyph(const char *unicode, const char *ascii);
/* True for the marks that reorder the text around them. */
bool text_reorders(uint32_t code);
/* Appends s with whatever a terminal would obey, or cannot show, spelled as an escape. */
void text_append_visible(struct strbuf *out, struct str s);

/* The rest take text that is already visible. */

size_t text_width(struct str s);
/* The longest start, or end, of s that takes at most `width` cells. */
struct str text_head(struct str s, size_t width);
struct str text_tail(struct str s, size_t width);
/* Appends s, with an ellipsis in place of its end if it is wider than `width`. */
void text_append_clipped(struct strbuf *out, struct str s, size_t width);
/* Removes and returns as many words as fit `width`, or part of one word if none does. */
struct str text_wrap(struct str *s, size_t width);

/* Appends a word so that a POSIX shell reads it back unchanged. */
void text_append_shell_word(struct strbuf *out, const char *word);
