/*
 * Loggers have no common layout, so the lines are compared word by word. The prefix goes on while
 * every line has a word of one kind, and ends at the last word that only a logger would write.
 */
#include "src/input/log_prefix.h"

#include <ctype.h>

enum { MOST_WORDS = 10 };

enum word_kind { OTHER, STAMP, LEVEL, TAG, LABEL, DASH, BAR, DIGITS, PLAIN, KIND_COUNT };

static bool is_level(struct str word)
{
    static const char *const levels[] = {"INFO", "DEBUG", "WARN", "WARNING", "ERROR", "TRACE"};
    str_skip(&word, STR("["));
    size_t length = 0;
    while (length < word.len && isalpha((unsigned char)word.ptr[length]))
        length++;
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (str_is_folded((struct str){word.ptr, length}, levels[i]))
            return length == word.len || strchr(":] ", word.ptr[length]);
    return false;
}

static struct str take_word(struct str *line)
{
    while (line->len && is_blank(line->ptr[0]))
        *line = str_after(*line, 1);
    size_t length = 0, open = 0;
    for (; length < line->len && (open || !is_blank(line->ptr[length])); length++) {
        open += line->ptr[length] == '[';
        open -= open && line->ptr[length] == ']';
    }
    struct str word = {line->ptr, length};
    /* Python puts no blank behind its "INFO:app:". */
    struct str rest = word;
    if (isupper((unsigned char)(length ? word.ptr[0] : 0)) && is_level(str_cut(&rest, ':')) &&
        str_find(rest, STR(":"))) {
        str_cut(&rest, ':');
        word.len -= rest.len;
    }
    *line = str_after(*line, word.len);
    return word;
}

/* 12:00:01, 2024-03-01, 2024/03/01, or the kernel's [   12.345678]. */
static bool is_stamp(struct str word)
{
    size_t digits = 0;
    bool shaped = false;
    for (size_t i = 0; i < word.len; i++) {
        const char *c = word.ptr + i;
        digits += is_digit(*c);
        if (i >= 2 && i + 5 < word.len && strchr(":-/", *c) && c[3] == *c)
            shaped |= is_digit(c[-1]) && is_digit(c[1]) && is_digit(c[2]) && is_digit(c[4]);
    }
    bool uptime = word.len > 9 && word.ptr[0] == '[' && word.ptr[word.len - 1] == ']' &&
                  word.ptr[word.len - 8] == '.' && digits >= 7;
    return uptime || (shaped && !memchr(word.ptr, ';', word.len));
}

static enum word_kind kind_of(struct str word)
{
    if (!word.len)
        return OTHER;
    size_t letters = 0, digits = 0;
    for (size_t i = 0; i < word.len; i++) {
        letters += isalpha((unsigned char)word.ptr[i]) != 0;
        digits += is_digit(word.ptr[i]) || word.ptr[i] == '-';
    }
    char last = word.ptr[word.len - 1];
    struct str inner = word;
    str_skip(&inner, STR("["));
    bool is_tag = (last == ']' || str_ends(word, STR("]:"))) && inner.len &&
                  (isalpha((unsigned char)inner.ptr[0]) || (last == ':' && !letters));
    return is_stamp(word)                           ? STAMP
           : is_level(word)                         ? LEVEL
           : str_is(word, "-") || str_is(word, ":") ? DASH
           : str_is(word, "|")                      ? BAR
           : is_tag                                 ? TAG
           : letters && last == ':'                 ? LABEL
           : digits == word.len                     ? DIGITS
           : letters && !is_digit(word.ptr[0])      ? PLAIN
                                                    : OTHER;
}

static bool same_but_for_digits(struct str a, struct str b)
{
    for (;; a = str_after(a, 1), b = str_after(b, 1)) {
        while (a.len && is_digit(a.ptr[0]))
            a = str_after(a, 1);
        while (b.len && is_digit(b.ptr[0]))
            b = str_after(b, 1);
        if (!a.len || !b.len || a.ptr[0] != b.ptr[0])
            return !a.len && !b.len;
    }
}

/* How many of the first words of two lines can be a prefix of both. */
static size_t shared_words(struct str a, struct str b)
{
    size_t shared = 0;
    bool anchored = false, follows_source = false; /* as in "web-1 | " */
    for (size_t n = 1; n <= MOST_WORDS; n++) {
        struct str left = take_word(&a), right = take_word(&b);
        enum word_kind kind = kind_of(left);
        bool same = same_but_for_digits(left, right);
        if (kind == OTHER || kind != kind_of(right) ||
            !(same || kind == STAMP || kind == LEVEL || (kind == TAG && anchored)))
            break;
        bool anchors = kind == STAMP || kind == LEVEL ||
                       (n == 1 && kind == TAG && left.ptr[0] == '[') ||
                       (kind == BAR && follows_source);
        anchored |= anchors;
        follows_source = n == 1 && kind == PLAIN;
        if (anchors || (anchored && kind != PLAIN && kind != DIGITS))
            shared = n;
    }
    return shared;
}

void log_prefix_measure(const struct str *lines, size_t count, size_t *lengths)
{
    size_t filled = 0, prefixed = 0, words = MOST_WORDS, model = count / 2;
    bool spaced = true;
    while (model + 1 < count && !str_trim(lines[model]).len)
        model++;
    for (size_t i = 0; i < count; i++) {
        filled += str_trim(lines[i]).len > 0;
        lengths[i] = shared_words(lines[model], lines[i]);
        prefixed += lengths[i] > 0;
        words = lengths[i] ? MIN(words, lengths[i]) : words;
    }
    for (size_t i = 0; i < count; i++) {
        struct str rest = lines[i];
        for (size_t n = 0; lengths[i] && prefixed > 1 && 2 * prefixed > filled && n < words; n++)
            take_word(&rest);
        lengths[i] = lines[i].len - rest.len;
        spaced &= !lengths[i] || !rest.len || is_blank(rest.ptr[0]);
    }
    for (size_t i = 0; spaced && i < count; i++)
        lengths[i] += lengths[i] && lengths[i] < lines[i].len;
}
