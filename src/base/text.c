#include "src/base/text.h"
#include "src/base/word.h"

#include <wchar.h>

size_t utf8_decode(struct str s, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!s.len)
        return 0;
    const unsigned char *bytes = (const unsigned char *)s.ptr;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xF0 ? 4 : *code >= 0xE0 ? 3 : 2;
    if (*code < 0xC0 || *code > 0xF4 || length > s.len)
        return 0;
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

void utf8_append(struct strbuf *out, uint32_t code)
{
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    strbuf_putc(out, (char)(lead[more] | code >> 6 * more));
    while (more--)
        strbuf_putc(out, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

static size_t clean_length(struct str s)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= s.len; at += sizeof word)
        if (word = word_at(s.ptr + at), (word | (word - EACH_BYTE)) & EACH_BYTE * 0x80)
            break;
    while (at < s.len && (signed char)s.ptr[at] > 0)
        at++;
    uint32_t code;
    for (size_t length; (length = utf8_decode(str_after(s, at), &code)) && code;)
        at += length;
    return at;
}

bool utf8_is_clean(struct str s)
{
    return !s.len || clean_length(s) == s.len;
}

void utf8_append_clean(struct strbuf *out, struct str s)
{
    while (s.len) {
        size_t length = clean_length(s);
        strbuf_add(out, (struct str){s.ptr, length});
        if (length < s.len)
            strbuf_printf(out, "\\x%02x", (unsigned char)s.ptr[length++]);
        s = str_after(s, length);
    }
}

static bool locale_is_unicode(void)
{
    return MB_CUR_MAX > 1;
}

const char *text_glyph(const char *unicode, const char *ascii)
{
    return locale_is_unicode() ? unicode : ascii;
}

bool text_reorders(uint32_t code)
{
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void text_append_visible(struct strbuf *out, struct str s)
{
    while (s.len) {
        size_t length = 0;
        while (length < s.len && s.ptr[length] >= ' ' && s.ptr[length] < 0x7F)
            length++;
        uint32_t code = 0;
        if (!length && (length = utf8_decode(s, &code)) < 2) {
            strbuf_printf(out, "\\x%02x", (unsigned char)s.ptr[0]);
            length = 1;
        } else if (code &&
                   (!locale_is_unicode() || wcwidth((wchar_t)code) < 0 || text_reorders(code))) {
            strbuf_printf(out, code > 0xFFFF ? "\\U%08x" : "\\u%04x", code);
        } else {
            strbuf_add(out, (struct str){s.ptr, length});
        }
        s = str_after(s, length);
    }
}

/* Steps over the first character and returns the cells it takes. */
static size_t take_character(struct str *s)
{
    uint32_t code = 0;
    size_t length = utf8_decode(*s, &code);
    *s = str_after(*s, length ? length : 1);
    int width = length > 1 ? wcwidth((wchar_t)code) : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(struct str s)
{
    size_t width = 0;
    while (s.len)
        width += take_character(&s);
    return width;
}

struct str text_head(struct str s, size_t width)
{
    size_t used = 0, length = 0;
    for (struct str rest = s; rest.len && (used += take_character(&rest)) <= width;)
        length = s.len - rest.len;
    return (struct str){s.ptr, length};
}

struct str text_tail(struct str s, size_t width)
{
    for (size_t left = text_width(s); left > width;)
        left -= take_character(&s);
    return s;
}

void text_append_clipped(struct strbuf *out, struct str s, size_t width)
{
    struct str dots = str_of(text_glyph("…", ".."));
    struct str head = text_head(s, width);
    if (head.len == s.len || width <= text_width(dots)) {
        strbuf_add(out, head);
        return;
    }
    strbuf_add(out, text_head(s, width - text_width(dots)));
    strbuf_add(out, dots);
}

struct str text_wrap(struct str *s, size_t width)
{
    struct str line = text_head(*s, MAX(width, 2));
    if (line.len < s->len && s->ptr[line.len] != ' ') {
        const char *space = memrchr(line.ptr, ' ', line.len);
        struct str after = space ? str_between(space + 1, s->ptr + s->len) : STR("");
        struct str next_line =
            text_head(after, width); /* a word longer than any line breaks here */
        if (space && space > line.ptr &&
            (next_line.len == after.len || memchr(next_line.ptr, ' ', next_line.len + 1)))
            line = str_between(line.ptr, space);
    }
    *s = str_after(*s, line.len);
    while (str_skip(s, STR(" ")))
        continue;
    return line;
}

void text_append_shell_word(struct strbuf *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:@%";
    if (*word && !word[strspn(word, plain)]) {
        strbuf_puts(out, word);
        return;
    }
    strbuf_putc(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            strbuf_puts(out, "'\\'");
        strbuf_putc(out, *word);
    }
    strbuf_putc(out, '\'');
}
