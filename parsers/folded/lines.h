/* lines.h - the parts of a line of folded stacks, and what the first lines say of a file. */
#pragma once

#include "parsers/common/paste.h"
#include "src/input/number.h"

/* Removes the last word from `text`, with the blanks before it, and returns it. */
static inline struct str folded_last_word(struct str *text)
{
    size_t start = text->len;
    while (start && !is_blank(text->ptr[start - 1]))
        start--;
    struct str word = str_after(*text, start);
    while (start && is_blank(text->ptr[start - 1]))
        start--;
    text->len = start;
    return word;
}

/* Reads a word that is a number and nothing else. */
enum number_status folded_number(struct str word, enum decimal_mark mark,
                                 struct printed_number *number);
/* True for any number, even one that no weight can be: negative, too large or ambiguous. */
bool folded_is_number(struct str word);

struct folded_layout {
    bool differential;      /* every stack is followed by two weights */
    enum decimal_mark mark; /* that some weight proves */
};

/* Both take the start of a file; `whole` says that there is no more. */
struct folded_layout folded_layout(struct str head, bool whole, const line_numbers *remarks);
enum confidence folded_sniff(struct str head, bool whole);
