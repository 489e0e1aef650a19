/*
 * A stack of one frame may be a thread's name, with blanks in it. So a line is a remark only beside
 * stacks of several frames, and never if one of those starts with it.
 */
#include "parsers/folded/prose.h"

#include "parsers/folded/lines.h"

enum { MOST_REMARKS = 64 };

struct candidate {
    size_t line, paragraph;
    struct str stack;
    bool is_sentence;
};

static bool is_joined(struct str line)
{
    const char *joint = memchr(line.ptr, ';', line.len);
    return joint && (!str_starts(str_between(joint, line.ptr + line.len), STR("; ")) ||
                     !paste_is_sentence(line));
}

/* Such as "(garbage collector)". */
static bool is_marker(struct str stack)
{
    stack = str_trim(stack);
    return (str_starts(stack, STR("[")) && str_ends(stack, STR("]"))) ||
           (str_starts(stack, STR("(")) && str_ends(stack, STR(")")));
}

static bool is_a_root(struct str head, struct str stack)
{
    char *joined = xformat("%.*s;", (int)stack.len, stack.ptr);
    bool found = str_find(head, str_of(joined));
    free(joined);
    return found;
}

line_numbers folded_find_prose(struct str head, bool whole)
{
    VEC(struct candidate) candidates = {0};
    VEC(bool) has_stacks = {0}; /* by paragraph */
    size_t number = 0, first = 0, last = 0;
    VEC_PUSH(has_stacks, false);
    for (struct str rest = head, line; str_next_line(&rest, &line) && (whole || rest.len);) {
        number++;
        struct str stack = line = str_trim(line);
        if (!line.len) {
            VEC_PUSH(has_stacks, false);
        } else if (is_joined(line)) {
            VEC_LAST(has_stacks) = true;
            first = first ? first : number;
            last = number;
        } else if (candidates.count < MOST_REMARKS && line.ptr[0] != '#' &&
                   folded_is_number(folded_last_word(&stack)) && stack.len && !is_marker(stack)) {
            VEC_PUSH(candidates, (struct candidate){number, has_stacks.count - 1, stack,
                                                    paste_is_sentence(line)});
        }
    }
    line_numbers prose = {0};
    for (size_t i = 0; first && i < candidates.count; i++) {
        const struct candidate *at = &candidates.at[i];
        bool outside = at->line < first || (whole && at->line > last);
        bool apart = !has_stacks.at[at->paragraph] && (whole || at->line < last);
        bool worded = memchr(at->stack.ptr, ' ', at->stack.len) || str_ends(at->stack, STR(":"));
        bool labelled = str_ends(at->stack, STR(":")) || str_starts(at->stack, STR("% "));
        if (((apart && (outside || worded)) || (outside && (at->is_sentence || labelled))) &&
            !is_a_root(head, at->stack))
            VEC_PUSH(prose, at->line);
    }
    free(candidates.at);
    free(has_stacks.at);
    return prose;
}
