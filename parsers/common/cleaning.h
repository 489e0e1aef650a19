/* cleaning.h - decides whether a text was pasted, and then puts the cleaned one in its place. */
#pragma once

#include "parsers/common/guess.h"
#include "parsers/common/paste.h"

/* What happened to the text on its way to the parser. Starts as all zeros. */
struct cleaning {
    char *skipped; /* or NULL */
    bool has_gaps;
    line_numbers parts;
};

/*
 * Undoes what pasting did to a small text, and keeps one profile of several. `guess` is for the
 * text as it came, which stays unless a format is as sure of the cleaned one.
 */
struct guess cleaning_apply(struct input *in, struct guess guess, const struct format *named,
                            size_t part, struct cleaning *cleaning);
/* Says in the profile's notes what was skipped. */
void cleaning_record(const struct cleaning *cleaning, struct builder *builder);
void cleaning_free(struct cleaning *cleaning);
