/* The words that head the columns of profilers and timers. */
#include <ctype.h>

#include "parsers/printed/table.h"

static const struct {
    unsigned meanings;
    const char *words;
} vocabulary[] = {
    {M_SELF, " self own excl exclusive exc flat internal intrinsic individual local inline "},
    {M_SELF | M_PRICE, " net "},
    {M_SELF | M_TIME, " tottime tsub selftime owntime exclsec "},
    {M_INCLUSIVE, " incl inclusive inc gross inherited subtree "},
    {M_INCLUSIVE | M_RUNNING, " cum cumul cumulative cumulated accum accumulated acc "},
    {M_INCLUSIVE | M_TIME, " cumtime ttot "},
    {M_TOTAL, " total tot overall cost weight "},
    {M_TOTAL | M_RUNNING, " sum running "},
    {M_TOTAL | M_TIME, " totaltime "},
    {M_CHILDREN, " child children chld callees "},
    {M_PERCENT, " pct percent percentage perc share relative rel fraction overhead "},
    {M_CALLS, " calls call ncalls ncall called invocations invocation invoked instances entries "
              "executions launches numcalls callcount visits "},
    {M_COUNT, " count cnt counts hit hits n num number times runs "},
    {M_EACH, " avg average mean per percall tavg each "},
    {M_ASIDE,
     " min max minimum maximum med median std stddev stdev dev sd sigma variance p q errors error "
     "id pid tid subrs wait start end imb imbalance speedup peak last parent cdf longest "
     "shortest "},
    {M_TIME, " time times duration elapsed wall walltime wallclock cputime runtime latency spent "
             "timing real "},
    {M_SAMPLES, " samples sample samp ticks cycles instructions "},
    {M_BYTES, " alloc allocs allocated allocations mem memory size gc "},
    {M_FUNCTION, " function functions func funcname fn method methods symbol routine subroutine "
                 "procedure proc syscall callee frame kernel "},
    {M_NAME, " name names timer region section step op operation operator scope zone label phase "
             "task action event stage span block path activity component marker tag pass item "
             "description range location site hotspot spot stack rule layer plugin hook "},
    {M_NAME | M_INCLUSIVE, " tree "},
    {M_MODULE, " module library image object binary dso package "},
    {M_FILE, " file filename source src "},
    {M_LINE, " line lineno "},
    {M_RANK, " rank ranks "},
    {M_DEPTH, " depth level "},
};

/* A run of letters, which also ends where a capital starts a new word: TotalDurationNs. */
static struct str take_word(struct str *text)
{
    size_t length = 0;
    for (; length < text->len; length++) {
        unsigned char c = (unsigned char)text->ptr[length];
        bool hump = length > 1 && isupper(c) && islower((unsigned char)text->ptr[length - 1]) &&
                    !(c == 'B' && text->ptr[length - 1] == 'i');
        if ((!isalpha(c) && c < 0x80) || hump)
            break;
    }
    struct str word = {text->ptr, length};
    *text = str_after(*text, MAX(length, 1));
    return word;
}

static unsigned meanings_of(struct str word)
{
    char spaced[20] = " ";
    if (word.len + 3 > sizeof spaced)
        return 0;
    for (size_t i = 0; i < word.len; i++)
        spaced[i + 1] = (char)tolower((unsigned char)word.ptr[i]);
    spaced[word.len + 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
        if (strstr(vocabulary[i].words, spaced))
            return vocabulary[i].meanings;
    return 0;
}

static bool find_unit(struct str word, struct scale *scale)
{
    static const char *const starts[][2] = {{"milli", "ms"}, {"micro", "us"}, {"nano", "ns"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t length = strlen(starts[i][0]);
        if (word.len > length && strncasecmp(word.ptr, starts[i][0], length) == 0 &&
            (word.ptr[length] | 0x20) == 's')
            word = str_of(starts[i][1]);
    }
    return scale_find(word, scale) || scale_find_pprof(word, scale);
}

struct title title_read(struct str text)
{
    struct title title = {0};
    title.meanings |= str_find(text, STR("%")) ? M_PERCENT : 0;
    title.meanings |= str_find(text, STR("(E)"))   ? M_SELF
                      : str_find(text, STR("(I)")) ? M_INCLUSIVE
                                                   : 0;
    title.meanings |= str_find(text, STR("(min)")) ? M_TIME : 0;
    title.meanings |= text.len && is_digit(text.ptr[0]) ? M_ASIDE : 0; /* a percentile */
    bool divided = false;
    while (text.len) {
        divided |= text.ptr[0] == '/';
        bool bracketed = text.ptr[0] == '(' && str_starts(text, STR("(min)"));
        struct str word = bracketed ? (struct str){text.ptr + 1, 3} : take_word(&text);
        text = str_after(text, bracketed ? word.len + 2 : 0);
        unsigned meanings = word.len && !bracketed ? meanings_of(word) : 0;
        struct scale scale;
        if (word.len && !meanings && find_unit(word, &scale) && scale.unit != UNIT_COUNT &&
            (word.len > 1 || (word.ptr[0] | 0x20) != 'm')) {
            title.scale = scale;
            meanings = scale.unit == UNIT_NS ? M_TIME : M_BYTES;
            meanings = divided && title.meanings & ~(unsigned)(M_COST | M_CHILDREN)
                           ? M_ASIDE
                           : meanings; /* calls/s */
        }
        title.meanings |=
            divided && meanings & (M_CALLS | M_COUNT | M_NAME) && title.meanings & M_COST
                ? M_EACH
                : meanings;
    }
    return title;
}

static unsigned family_of(unsigned meanings)
{
    return meanings & (M_FUNCTION | M_NAME | M_MODULE | M_FILE)           ? M_NAME
           : meanings & (M_COST | M_EACH | M_ASIDE | M_BYTES | M_PERCENT) ? M_TIME
           : meanings & (M_CALLS | M_COUNT)                               ? M_CALLS
                                                                          : 0;
}

bool title_goes_on(struct str title, struct str word)
{
    unsigned before = title_read(title).meanings, next = title_read(word).meanings;
    if (str_ends(title, STR("%")) || str_ends(title, STR(")")) || word.ptr[0] == '#' ||
        str_find(title, str_cut(&word, ' ')))
        return false;
    const unsigned sides = M_SELF | M_INCLUSIVE | M_TOTAL | M_EACH | M_ASIDE;
    if (before & sides && next & sides)
        return false;
    return !family_of(before) || !family_of(next) || family_of(before) == family_of(next);
}
