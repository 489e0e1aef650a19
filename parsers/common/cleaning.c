#include "parsers/common/cleaning.h"

enum { LONGEST_PASTE = 1 << 20 };

/* Colours and odd blanks on a few lines may be part of a name, unless the text is for people. */
static bool needs_cleaning(const struct paste *paste, const struct format *format)
{
    for (enum paste_mark mark = 0; mark < PASTE_MARK_COUNT; mark++) {
        size_t lines = paste->marks[mark].lines;
        bool in_names = mark == PASTE_COLOURS || mark == PASTE_SPACES;
        if (lines &&
            (!format || format->takes & TAKES_PART ||
             (in_names ? lines > 2 && 2 * lines > paste->filled_lines
                       : mark != PASTE_GAPS && mark != PASTE_BARS && mark != PASTE_MARKUP)))
            return true;
    }
    return false;
}

/* Pasting shows at the ends, so a long text that a format is sure of is looked at only there. */
static bool is_plainly_a_file(struct str text, struct guess guess)
{
    enum { END = 8 << 10, LONG_TEXT = 64 << 10 };
    if (text.len < LONG_TEXT || !guess.best || guess.confidence < SNIFF_LIKELY ||
        guess.best->takes & TAKES_PART)
        return false;
    struct str head = {text.ptr, END}, tail = str_after(text, text.len - END);
    str_next_line(&tail, &(struct str){0});
    bool plain = true;
    for (int i = 0; i < 2; i++) {
        struct paste paste = unpaste(i ? tail : head, (struct unpasting){.keeps_indent = i});
        plain &= !needs_cleaning(&paste, guess.best);
        paste_free(&paste);
    }
    return plain;
}

/* Whether to read the cleaned text. `before` is how sure a format was of the text as it came. */
static bool is_better(const struct paste *paste, const struct format *named, enum confidence before,
                      struct guess *guess)
{
    struct guess after = guess_from_text(strbuf_str(&paste->text), named);
    /* Without its prefixes, any log may look a little like a profile. */
    bool doubtful = after.confidence == SNIFF_MAYBE && paste->marks[PASTE_PREFIX].lines && !named;
    if (!after.confidence || doubtful || (after.best != guess->best && after.confidence < before))
        return false;
    *guess = after;
    return true;
}

/* In a log of records, the common indent may be the format's own. */
static void restore_indent(struct paste *paste, struct str text, bool fenced_only,
                           struct guess guess)
{
    if (!guess.best->is_log || !paste->marks[PASTE_INDENT].lines)
        return;
    struct paste indented = unpaste(text, (struct unpasting){fenced_only, true});
    bool is_its_own = guess.best->sniff(strbuf_str(&indented.text), true) >= guess.confidence;
    paste_free(is_its_own ? paste : &indented);
    if (is_its_own)
        *paste = indented;
}

/* Tries what stands in code fences, then the text around them too. False if neither will do. */
static bool undo_pasting(struct str text, const struct format *named, struct guess *guess,
                         struct paste *paste)
{
    enum confidence before = named ? named->sniff(text, true) : guess->confidence;
    for (bool fenced_only = true;; fenced_only = false) {
        *paste = unpaste(text, (struct unpasting){.fenced_only = fenced_only});
        if (!needs_cleaning(paste, before ? guess->best : NULL))
            return false;
        if (is_better(paste, named, before, guess)) {
            restore_indent(paste, text, fenced_only, *guess);
            return true;
        }
        if (!fenced_only || !paste->marks[PASTE_OUTSIDE].lines)
            return false;
        paste_free(paste);
    }
}

struct guess cleaning_apply(struct input *in, struct guess guess, const struct format *named,
                            size_t part, struct cleaning *cleaning)
{
    size_t limit = guess.best ? LONGEST_PASTE : SECOND_HEAD;
    struct str text = input_peek(in, limit + 1);
    if (!text.len || text.len > limit || memchr(text.ptr, '\0', text.len) ||
        (named && !named->sniff))
        return guess;
    struct paste paste = {0};
    bool cleaned = !is_plainly_a_file(text, guess) && undo_pasting(text, named, &guess, &paste);
    if (cleaned) {
        cleaning->skipped = paste_describe(&paste);
        cleaning->has_gaps = paste.marks[PASTE_GAPS].lines;
    } else {
        strbuf_truncate(&paste.text, 0);
        strbuf_add(&paste.text, text);
    }
    if (guess.best && !guess.rival)
        cleaning->parts = paste_keep_part(&paste, guess.best, part);
    if (cleaned || cleaning->parts.count > 1)
        input_replace(in, strbuf_str(&paste.text));
    paste_free(&paste);
    return guess;
}

void cleaning_record(const struct cleaning *cleaning, struct builder *builder)
{
    if (cleaning->skipped && *cleaning->skipped)
        builder_note(builder, "Skipped in the pasted text: %s.", cleaning->skipped);
    if (cleaning->has_gaps)
        builder_note(builder,
                     "Rows are left out. In a tree, their cost may count as their caller's "
                     "self, and a row after the gap may stand under the wrong caller.");
}

void cleaning_free(struct cleaning *cleaning)
{
    free(cleaning->skipped);
    free(cleaning->parts.at);
}
