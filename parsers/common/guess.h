/* guess.h - which format some bytes are, by what each format says of them. */
#pragma once

#include "parsers/format.h"

/* The formats see the first of these, and the second only if none knows it. */
enum { FIRST_HEAD = 32 << 10, SECOND_HEAD = 8 << 20 };

/* The surest format, and another that is as sure. Either may be NULL. */
struct guess {
    const struct format *best, *rival;
    enum confidence confidence;
};

/* `head` is longer than `size` unless it is the whole file. */
struct guess guess_from_head(struct str head, size_t size);
struct guess guess_from_input(struct input *in);
/* For a whole text. If a format is `named`, no other is asked. */
struct guess guess_from_text(struct str text, const struct format *named);
