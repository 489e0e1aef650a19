#include "parsers/common/paste.h"

#include <ctype.h>

enum { LONGEST_LABEL = 120, MOST_PARTS = 64, HEADERS_TRIED = 20 };

static struct str letters_at(struct str text)
{
    size_t length = 0;
    while (length < text.len && isalpha((unsigned char)text.ptr[length]))
        length++;
    return (struct str){text.ptr, length};
}

static bool is_one_of(struct str word, const char *words)
{
    for (struct str rest = str_of(words); rest.len && word.len;) {
        struct str known = str_cut(&rest, ' ');
        if (known.len == word.len && strncasecmp(known.ptr, word.ptr, word.len) == 0)
            return true;
    }
    return false;
}

static struct str without_decoration(struct str line)
{
    line = str_trim(line);
    while (line.len && line.ptr[0] && strchr("#*_=-/[ ", line.ptr[0]))
        line = str_after(line, 1);
    while (line.len && line.ptr[line.len - 1] && strchr("*_=-] ", line.ptr[line.len - 1]))
        line.len--;
    return line;
}

static bool is_short_phrase(struct str line)
{
    return line.len <= LONGEST_LABEL && !str_find(line, STR(";")) && !str_find(line, STR("  "));
}

static bool names_a_side(struct str line)
{
    line = without_decoration(line);
    struct str first = letters_at(line);
    return is_one_of(first, "before after") && is_short_phrase(line) &&
           (first.len == line.len ||
            (isupper((unsigned char)first.ptr[0]) && strchr(" ,:", line.ptr[first.len]) &&
             !is_digit(line.ptr[line.len - 1])));
}

bool paste_is_label(struct str line)
{
    if (names_a_side(line))
        return true;
    line = without_decoration(line);
    const char *blank = str_find(line, STR(" "));
    bool counts =
        blank && is_digit(line.ptr[0]) && is_digit(blank[-1]); /* 5 calls with ... from: */
    bool announces = str_ends(line, STR(":")) && is_short_phrase(line) && !counts;
    while (announces && line.len)
        if (is_one_of(letters_at(str_cut(&line, ' ')),
                      "before after old new baseline patched without with now"))
            return true;
    return false;
}

bool paste_is_sentence(struct str line)
{
    const char *semicolon = str_find(line, STR(";"));
    if (semicolon && semicolon + 1 < line.ptr + line.len && !is_blank(semicolon[1]))
        return false; /* a stack, such as main;block in <main> */
    size_t common = 0, words = 0;
    for (line = str_trim(line); line.len; words++) {
        struct str word = str_cut(&line, ' '), letters = letters_at(word);
        if (letters.len + 1 >= word.len)
            common += is_one_of(
                letters,
                "a an the is are was were be it this that these of to in on at by for from with "
                "and or but i we my our you after before about than see took takes has have not");
    }
    return words >= 3 && common && 5 * common >= words;
}

static bool has_digit(struct str line)
{
    for (size_t i = 0; i < line.len; i++)
        if (is_digit(line.ptr[i]))
            return true;
    return false;
}

static bool same_letters(struct str a, struct str b)
{
    for (;; a = str_after(a, 1), b = str_after(b, 1)) {
        while (a.len && !isalpha((unsigned char)a.ptr[0]))
            a = str_after(a, 1);
        while (b.len && !isalpha((unsigned char)b.ptr[0]))
            b = str_after(b, 1);
        if (!a.len || !b.len || a.ptr[0] != b.ptr[0])
            return !a.len && !b.len;
    }
}

struct cut {
    size_t line, offset;
};

typedef VEC(struct cut) cut_list;

static cut_list find_cuts(const struct paste *paste, const struct format *format)
{
    cut_list cuts = {0};
    VEC_PUSH(cuts, (struct cut){1, 0});
    struct str text = strbuf_str(&paste->text), rest = text, header = {0};
    size_t block = 0, tried = 0;
    bool after_blank = false, after_remark = false;
    struct str first_row = {0};
    struct str line;
    for (size_t number = 1; cuts.count < MOST_PARTS && str_next_line(&rest, &line); number++) {
        bool fenced = block < paste->blocks.count && paste->blocks.at[block] == number;
        block += fenced;
        if (format->is_log) {
            if (fenced || names_a_side(line))
                VEC_PUSH(cuts, (struct cut){number, (size_t)(line.ptr - text.ptr)});
            continue;
        }
        struct str words = str_trim(line);
        bool is_remark = paste_is_sentence(words) || !has_digit(words);
        bool starts_again =
            after_remark && first_row.len && !is_remark && same_letters(words, first_row);
        first_row = first_row.len || is_remark ? first_row : words;
        after_remark = words.len ? is_remark && words.ptr[0] != '#' &&
                                       (paste_is_sentence(words) || str_ends(words, STR(":")))
                                 : after_remark;
        starts_again |= after_blank && header.len && str_equal(words, header);
        if (fenced || starts_again || paste_is_label(line))
            VEC_PUSH(cuts, (struct cut){number, (size_t)(line.ptr - text.ptr)});
        else if (!header.len && words.len && !has_digit(words) && tried++ < HEADERS_TRIED &&
                 format->sniff(line, true) == SNIFF_CERTAIN)
            header = words;
        after_blank = !words.len || !has_digit(words);
    }
    VEC_PUSH(cuts, (struct cut){0, text.len});
    return cuts;
}

line_numbers paste_keep_part(struct paste *paste, const struct format *format, size_t wanted)
{
    line_numbers starts = {0};
    struct str text = strbuf_str(&paste->text);
    cut_list cuts = find_cuts(paste, format);
    size_t from = 0, until = text.len;
    for (size_t i = 0; cuts.count > 2 && i + 1 < cuts.count; i++) {
        struct str piece = {text.ptr + cuts.at[i].offset,
                            cuts.at[i + 1].offset - cuts.at[i].offset};
        if (!has_digit(piece) || !format->sniff(piece, true))
            continue;
        from = starts.count == wanted && wanted ? cuts.at[i].offset : from;
        until = starts.count == wanted + 1 ? cuts.at[i].offset : until;
        VEC_PUSH(starts, cuts.at[i].line);
    }
    if (starts.count > 1 && wanted < starts.count) {
        struct strbuf kept = {0};
        strbuf_repeat(&kept, "\n", wanted ? starts.at[wanted] - 1 : 0);
        strbuf_add(&kept, (struct str){text.ptr + from, until - from});
        free(paste->text.at);
        paste->text = kept;
    }
    free(cuts.at);
    return starts;
}

bool paste_tell_parts(const size_t *starts, size_t count, int64_t part, struct diag *diag)
{
    if ((size_t)part > MAX(count, 1))
        return count > 1
                   ? diag_fail(diag, "it holds only %zu profiles", count)
                   : diag_fail(
                         diag,
                         "it holds only one profile; diff needs two inputs, or a text with two");
    if (count > 1 && !part)
        diag_warn(diag,
                  "the text holds %zu profiles, and only the first is read; the second starts near "
                  "line %zu. Choose with --part, or compare them by giving diff this input alone",
                  count, starts[1]);
    return true;
}
