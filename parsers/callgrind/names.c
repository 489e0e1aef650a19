#include "parsers/callgrind/names.h"

/* Where the number's text is kept, NO_ID if it has none. */
static uint32_t *text_of_number(struct numbered_names *names, uint64_t number)
{
    enum { SMALL = 1 << 18 };
    if (number >= SMALL)
        return id_map_at(&names->large, number);
    while (names->small.count <= number)
        VEC_PUSH(names->small, NO_ID);
    return &names->small.at[number];
}

/* "(12) name" defines a number, and "(12)" uses it. "(below main)" is a name. */
uint32_t callgrind_any_name(struct callgrind_names *all, enum name_table table, struct str text)
{
    text = str_trim(text);
    struct str rest = text;
    bool numbered = rest.len > 2 && rest.ptr[0] == '(' && is_digit(rest.ptr[1]);
    uint64_t number = 0;
    if (numbered) {
        rest = str_after(rest, 1);
        number = callgrind_digits(&rest);
    }
    if (!numbered || !rest.len || rest.ptr[0] != ')')
        return intern(all->texts, text);

    uint32_t *id = text_of_number(&all->numbered[table], number);
    if (rest.len > 1) {
        *id = intern(all->texts, str_trim(str_after(rest, 1)));
    } else if (*id == NO_ID) {
        /* A file or an object whose name is empty is defined so. */
        if (table == FUNCTIONS)
            diag_count(all->diag, "functions that have a number and no name");
        *id = table == FUNCTIONS ? intern(all->texts, text) : 0;
    }
    return *id;
}

void callgrind_free_names(struct callgrind_names *all)
{
    for (enum name_table table = OBJECTS; table < NAME_TABLES; table++) {
        free(all->numbered[table].small.at);
        id_map_free(&all->numbered[table].large);
    }
}
