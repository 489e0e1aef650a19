/* names.h - the names of objects, files and functions, which a callgrind file may number. */
#pragma once

#include "parsers/format.h"

enum name_table { OBJECTS, FILES, FUNCTIONS, NAME_TABLES };

/* Maps the number in "(12)" to a text. Writers count up from 1, so most fit a plain array. */
struct numbered_names {
    VEC(uint32_t) small;
    struct id_map large;
};

struct callgrind_names {
    struct interner *texts; /* the first is empty */
    struct diag *diag;
    struct numbered_names numbered[NAME_TABLES];
};

/* The id in `texts` of what follows a key such as "fn=". */
uint32_t callgrind_any_name(struct callgrind_names *all, enum name_table table, struct str text);
void callgrind_free_names(struct callgrind_names *all);

/* Consumes decimal digits, as long as their value is sure to fit. */
static inline uint64_t callgrind_digits(struct str *text)
{
    uint64_t value = 0;
    size_t length = 0;
    for (; length < text->len && length < 18 && is_digit(text->ptr[length]); length++)
        value = value * 10 + (uint64_t)(text->ptr[length] - '0');
    *text = str_after(*text, length);
    return value;
}

/* Nearly every name is a number that is known. */
static inline uint32_t callgrind_name(struct callgrind_names *all, enum name_table table,
                                      struct str text)
{
    if (text.len > 2 && text.ptr[0] == '(' && text.ptr[text.len - 1] == ')') {
        const struct numbered_names *names = &all->numbered[table];
        struct str digits = {text.ptr + 1, text.len - 2};
        uint64_t number = callgrind_digits(&digits);
        if (!digits.len && number < names->small.count && names->small.at[number] != NO_ID)
            return names->small.at[number];
    }
    return callgrind_any_name(all, table, text);
}
