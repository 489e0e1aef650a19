#include "src/report/caption.h"

#include <ctype.h>

#include "src/analysis/names.h"
#include "src/base/text.h"

enum { SENTENCE_WIDTH = 60, NARROWEST_NAME = 16, SHORTEST_CLASS = 5 };

/* The file or module, where the name does not say enough. */
static void append_place(struct strbuf *out, const struct frame *frame)
{
    bool nameless = strcmp(frame->name, "(anonymous)") == 0 || strncmp(frame->name, "0x", 2) == 0;
    struct str place = str_of(frame_place(frame));
    if (!(frame->has_namesake || nameless) || !place.len)
        return;
    strbuf_puts(out, " (");
    text_append_visible(out, frame->kind == FRAME_THREAD ? place
                                                         : path_tail(place, frame->folders_needed));
    strbuf_putc(out, ')');
}

/* Where the bracket at `start` is closed; the length of the name if it never is. */
static size_t closing(struct str name, size_t start, char open, char close)
{
    size_t end = start + 1;
    for (size_t depth = 1; end < name.len; end++)
        if (!(depth += (size_t)(name.ptr[end] == open) - (size_t)(name.ptr[end] == close)))
            break;
    return end;
}

/* As in vector<int>, or Rust's sum::<u8, u8>. <init>, (anonymous) and <T as Trait> are names. */
static bool is_a_list(struct str name, size_t start)
{
    struct str rest = str_after(name, start);
    if (start && !strchr(".: ", name.ptr[start - 1]))
        return true;
    return start && name.ptr[start - 1] == ':' && str_skip(&rest, STR("<")) &&
           !str_starts(rest, STR("impl ")) && rest.ptr[strcspn(rest.ptr, ":,>")] != '>';
}

/* Empties lists of one kind: vector<int> becomes vector<…>. */
static void empty_brackets(struct strbuf *name, char open, char close)
{
    struct strbuf shorter = {0};
    struct str s = strbuf_str(name);
    for (size_t i = 0; i < s.len; i++) {
        strbuf_putc(&shorter, s.ptr[i]);
        if (s.ptr[i] != open || !is_a_list(s, i))
            continue;
        size_t end = closing(s, i, open, close);
        if (end == s.len) {
            strbuf_add(&shorter, str_after(s, i + 1));
            break;
        }
        if (end - i > 3) {
            strbuf_puts(&shorter, text_glyph("…", ".."));
            i = end - 1;
        }
    }
    free(name->at);
    *name = shorter;
}

/* Rust's <core::ops::Range<T> as core::iter::Step>::next becomes <…Range<T> as …>::next. */
static void shorten_types(struct strbuf *name)
{
    struct strbuf shorter = {0};
    struct str s = strbuf_str(name);
    size_t end = 0,
           word = 0; /* of the brackets that it is in; where its word starts in `shorter` */
    for (size_t i = 0; i < s.len; i++) {
        if (i >= end && s.ptr[i] == '<')
            end = closing(s, i, '<', '>');
        bool inside = i < end && end < s.len;
        if (inside && str_starts(str_after(s, i), STR(" as "))) {
            strbuf_printf(&shorter, " as %s", text_glyph("…", ".."));
            i = end - 1;
        } else if (inside && str_starts(str_after(s, i), STR("::"))) {
            strbuf_truncate(&shorter, word);
            strbuf_puts(&shorter, text_glyph("…", ".."));
            i++;
        } else {
            strbuf_putc(&shorter, s.ptr[i]);
            word = strchr("<>()[]&*,+ ", s.ptr[i]) ? shorter.count : word;
        }
    }
    free(name->at);
    *name = shorter;
}

static bool fits(const struct strbuf *name, size_t width)
{
    return name->count <= width || text_width(strbuf_str(name)) <= width;
}

/* Keeps the method, and as much of its class as still says something. */
static void append_end_of(struct strbuf *out, struct str name, size_t width)
{
    struct str dots = str_of(text_glyph("…", ".."));
    struct str method = name;
    for (size_t i = 0; i + 1 < name.len && (!i || !strchr("( ", name.ptr[i])); i++)
        if (name.ptr[i] == '<')
            i = closing(name, i, '<', '>');
        else if (i && strchr(".:/", name.ptr[i]) && !strchr(".:", name.ptr[i + 1]) &&
                 name.ptr[i - 1] != '.')
            method = str_after(name, i + 1);
    struct str tail = text_tail(name, width - MIN(width, text_width(dots)));
    if (tail.len < method.len + SHORTEST_CLASS) {
        text_append_clipped(out, method, width);
        return;
    }
    const char *inner = memchr(tail.ptr, '$', tail.len - method.len - SHORTEST_CLASS);
    strbuf_add(out, dots);
    strbuf_add(out, inner ? str_between(inner, tail.ptr + tail.len) : tail);
}

/* In Go the package is the name's first word, and what has most meaning. */
static bool is_go(const struct frame *frame, struct name_parts parts)
{
    return str_ends(frame_source(frame), STR(".go")) || strstr(frame->name, ".(*") ||
           (parts.in_package.ptr > parts.whole.ptr &&
            islower((unsigned char)*parts.in_package.ptr) && !strstr(frame->name, "::"));
}

static void drop_lists(struct strbuf *name, size_t width)
{
    if (!fits(name, width))
        empty_brackets(name, '<', '>');
    if (!fits(name, width))
        shorten_types(name);
    if (!fits(name, width))
        empty_brackets(name, '(', ')');
}

static void append_name(struct strbuf *out, const struct frame *frame, size_t width, bool brief)
{
    struct strbuf name = {0};
    struct name_parts parts = name_split(frame->kind == FRAME_FUNCTION ? frame->name : "");
    bool is_cpp = strstr(frame->name, "::");
    text_append_visible(&name, str_of(frame->name));
    if (is_cpp)
        drop_lists(&name, width);
    const struct str shorter[] = {is_cpp                ? parts.whole
                                  : is_go(frame, parts) ? parts.in_package
                                                        : parts.brief,
                                  parts.brief};
    for (size_t i = 0;
         parts.class.len && i < COUNT_OF(shorter) && ((brief && !i) || !fits(&name, width)); i++) {
        strbuf_truncate(&name, 0);
        text_append_visible(&name, brief && is_cpp ? parts.brief : shorter[i]);
        if (is_cpp)
            drop_lists(&name, width);
    }
    drop_lists(&name, width);

    if (!fits(&name, width) && (parts.class.len || *frame->name == '/'))
        append_end_of(out, strbuf_str(&name), width);
    else
        text_append_clipped(out, strbuf_str(&name), width);
    free(name.at);
}

void caption_append(struct strbuf *out, const struct frame *frame, size_t width, bool brief)
{
    struct strbuf place = {0};
    size_t start = out->count;
    append_place(&place, frame);
    size_t reserved = MIN(text_width(strbuf_str(&place)), width / 2);
    append_name(out, frame, width - reserved < NARROWEST_NAME ? width : width - reserved, brief);
    size_t left = width - text_width(str_after(strbuf_str(out), start));
    if (left > 4)
        text_append_clipped(out, strbuf_str(&place), left);
    free(place.at);
}

char *caption_brief(const struct frame *frame)
{
    struct strbuf out = {0};
    caption_append(&out, frame, SENTENCE_WIDTH, true);
    return strbuf_take(&out);
}

char *caption_callers(const struct tree *tree, uint32_t node, size_t most)
{
    const struct nodes *nodes = &tree->nodes;
    struct strbuf text = {0};
    for (; nodes->parent[node] != ROOT; node = nodes->parent[node]) {
        if (!most--) {
            strbuf_puts(&text, " ...");
            break;
        }
        strbuf_printf(&text, " %s %s", text_glyph("←", "<-"),
                      nodes->flags[node] & NODE_GUESSED ? "~" : "");
        caption_append(&text, tree_frame(tree, nodes->frame[nodes->parent[node]]), SENTENCE_WIDTH,
                       true);
    }
    return strbuf_take(&text);
}
