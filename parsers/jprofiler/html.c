/*
 * JProfiler's HTML export: a table of header fields, a rule, then a table row for each node, whose
 * depth is drawn with connector images. The markup is malformed (a stray quote in a tag, cells with
 * no row), and an HTML parser loses its place in it, so a tag here is whatever runs from < to >.
 */
#include <inttypes.h>
#include <libxml/HTMLparser.h>

#include "parsers/jprofiler/view.h"
#include "src/base/text.h"

struct html_reader {
    struct jprofiler_view *view;
    struct diag *diag;
    struct jprofiler_grammar grammar;
    bool in_table;
    bool joined;        /* a <wbr> came last, so blanks before the next word are an editor's */
    struct strbuf text; /* of the table row, with a tab before each cell */
    int64_t connectors;
    bool collapsed;
};

enum confidence jprofiler_sniff_html(struct str head)
{
    if (!str_starts(str_trim(head), STR("<")))
        return SNIFF_NO;
    /* A browser's "Save page as" moves the images to another folder. */
    return str_find(head, STR("jprofiler_images/")) || str_find(head, STR("/menu_tee_minus_18.")) ||
                   str_find(head, STR("/menu_corner_minus_18.")) ||
                   str_find(head, STR("/menu_tee_plus_18."))
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* The character that "&name;" or "&#181;" stands for, or 0. */
static uint32_t decode_entity(struct str name)
{
    char text[12] = {0};
    if (!name.len || name.len >= sizeof text)
        return 0;
    memcpy(text, name.ptr, name.len);
    if (text[0] != '#') {
        const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)text);
        return entity ? entity->value : 0;
    }
    bool hex = (text[1] | 0x20) == 'x';
    unsigned long code = strtoul(text + 1 + hex, NULL, hex ? 16 : 10);
    return code <= 0x10FFFF ? (uint32_t)code : 0;
}

static void add_space(struct html_reader *reader)
{
    if (reader->text.count && !is_blank(VEC_LAST(reader->text)))
        strbuf_putc(&reader->text, ' ');
}

static void add_text(struct html_reader *reader, struct str text)
{
    enum { LONGEST_ENTITY = 12 };
    bool reflowed = reader->joined && text.len && (text.ptr[0] == '\n' || text.ptr[0] == '\r');
    while (reflowed && text.len && !str_trim((struct str){text.ptr, 1}).len)
        text = str_after(text, 1);
    reader->joined = false;
    for (; text.len; text = str_after(text, 1)) {
        char c = text.ptr[0];
        const char *end = c == '&' ? memchr(text.ptr, ';', MIN(text.len, LONGEST_ENTITY)) : NULL;
        uint32_t code = end ? decode_entity(str_between(text.ptr + 1, end)) : 0;
        if (code)
            text = str_between(end, text.ptr + text.len);
        if (code == 0xA0 || is_blank(c) || c == '\n' || c == '\r')
            add_space(reader);
        else if (code)
            utf8_append(&reader->text, code);
        else
            strbuf_putc(&reader->text, c);
    }
    if (reader->text.count > MAX_LINE_BYTES)
        diag_fail(reader->diag, "a row is longer than the limit of %zu MB", MAX_LINE_BYTES >> 20);
}

static void read_field(struct html_reader *reader, struct str text)
{
    struct str label = cell_trim(str_cut(&text, '\t'));
    if (str_ends(label, STR(":")) || str_ends(label, STR("：")))
        jprofiler_add_field(
            reader->view, (struct str){label.ptr, label.len - (str_ends(label, STR(":")) ? 1 : 3)},
            text);
}

static void begin_row(struct html_reader *reader)
{
    strbuf_truncate(&reader->text, 0);
    reader->connectors = 0;
    reader->collapsed = false;
}

static void end_row(struct html_reader *reader)
{
    struct str text = cell_trim(strbuf_str(&reader->text));
    struct jprofiler_row row;
    bool in_list = reader->view->kind == VIEW_HOT_SPOTS;
    if (reader->connectors && jprofiler_match_node(&reader->grammar, text, &row)) {
        jprofiler_read_node(reader->view, &row, reader->connectors, reader->collapsed);
    } else if (jprofiler_match_hot_spot(&reader->grammar, text, &row)) {
        jprofiler_read_hot_spot(reader->view, &row);
    } else if (!reader->connectors) {
        if (reader->view->kind == VIEW_EMPTY)
            read_field(reader, text);
    } else if (!in_list || reader->connectors == 1) {
        /* Skipping it would give its children to another parent. */
        diag_fail(reader->diag, "expected a row such as '12.5%% - 340 ms a.B.run', found '%.*s'",
                  STR_SHOWN(text));
    }
    begin_row(reader);
}

static bool is_tag(struct str tag, struct str name)
{
    return tag.len >= name.len && strncasecmp(tag.ptr, name.ptr, name.len) == 0 &&
           (tag.len == name.len || tag.ptr[name.len] <= '/');
}

static void read_tag(struct html_reader *reader, struct str tag)
{
    if (is_tag(tag, STR("wbr"))) {
        if (reader->text.count && VEC_LAST(reader->text) == ' ')
            strbuf_truncate(&reader->text, reader->text.count - 1);
        reader->joined = true;
    } else if (is_tag(tag, STR("img"))) {
        if (str_find(tag, STR("/menu_")) || str_find(tag, STR("/pixel_transparent"))) {
            reader->connectors++;
            reader->collapsed = str_find(tag, STR("_plus"));
        }
    } else if (is_tag(tag, STR("td"))) {
        strbuf_putc(&reader->text, '\t');
    } else if (is_tag(tag, STR("/tr")) || is_tag(tag, STR("tr"))) {
        end_row(reader);
    } else if (is_tag(tag, STR("table")) || is_tag(tag, STR("/table"))) {
        end_row(reader);
        reader->in_table = tag.ptr[0] != '/';
    }
}

/* Consumes the input through the next `end`, and gives what precedes that. False if none comes. */
static bool take_until(struct input *in, char end, struct str *taken)
{
    for (size_t searched = 0; searched <= MAX_LINE_BYTES;) {
        struct str ahead = input_peek(in, searched + 1);
        if (ahead.len <= searched)
            return false;
        const char *found = memchr(ahead.ptr + searched, end, ahead.len - searched);
        searched = ahead.len;
        if (!found)
            continue;
        *taken = str_between(ahead.ptr, found);
        for (const char *at = ahead.ptr; (at = memchr(at, '\n', (size_t)(found - at))); at++)
            in->diag->line++;
        input_skip(in, taken->len + 1);
        return true;
    }
    input_fail(in, "a tag or text is longer than the limit of %zu MB", MAX_LINE_BYTES >> 20);
    return false;
}

void jprofiler_read_html(struct input *in, struct jprofiler_view *view)
{
    struct html_reader reader = {.view = view, .diag = in->diag, .grammar.diag = in->diag};
    in->diag->line = 1;
    for (struct str piece; take_until(in, '<', &piece);) {
        if (reader.in_table)
            add_text(&reader, piece);
        if (take_until(in, '>', &piece))
            read_tag(&reader, piece);
    }
    if (reader.in_table)
        diag_warn(in->diag, "the file is cut short: it ends at line %" PRIu64 ", inside the table",
                  in->diag->line);
    free(reader.text.at);
    jprofiler_grammar_free(&reader.grammar);
}
