#include "parsers/perf_script/later_fields.h"

bool perf_opens_later_fields(struct str word)
{
    return str_is(word, "insn:") || str_is(word, "ilen:") || str_is(word, "IPC:") ||
           (str_skip(&word, STR("ABI:")) && word.len == 1 && is_digit(word.ptr[0]));
}

static bool is_page_size(struct str word)
{
    size_t digits = 0;
    while (digits < word.len && is_digit(word.ptr[digits]))
        digits++;
    struct str unit = str_after(word, digits);
    return digits ? str_is(unit, "K") || str_is(unit, "M") || str_is(unit, "G")
                  : str_is(word, "N/A");
}

/* FROM/TO/P/X/A/CYCLES: predicted or missed, in a transaction, aborted. Each may be a dash. */
static bool is_branch(struct str word)
{
    for (size_t i = 1; i + 5 < word.len; i++) {
        const char *at = word.ptr + i;
        if (at[0] == '/' && at[2] == '/' && at[4] == '/' && (at[1] == 'X' || at[1] == '-') &&
            (at[3] == 'A' || at[3] == '-'))
            return true;
    }
    return false;
}

bool perf_is_later_field(struct str word)
{
    return is_page_size(word) || is_branch(word);
}
