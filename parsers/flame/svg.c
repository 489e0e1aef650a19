/*
 * Flame graphs as SVG. A frame is an element that holds a title and a rect, in no useful order, so
 * figures come from the titles and the tree from the places. flamegraph.pl and inferno write
 * "main (1,234 samples, 56.70%)". proftree writes a title of several lines, with rounded figures,
 * and exact ones as attributes of the rect.
 */
#include "parsers/common/cells.h"
#include "parsers/flame/flame.h"
#include "parsers/flame/picture.h"
#include "parsers/format.h"
#include "src/input/xml.h"

enum { PLACE_DECIMALS = 4 };
#define FARTHEST (INT64_MAX / 16)

struct reader {
    struct input *in;
    struct builder *builder;
    struct printed_tree *tree; /* NULL for a flat list */
    uint32_t metric;           /* NO_ID until a title has told the unit */
    int64_t factor, narrowest;
    bool is_own, is_flat, in_heading, has_calls;
    bool is_estimate; /* of a call graph, whose paths have only some of the calls */
    flame_boxes boxes;
    struct strbuf heading;

    /* Of the element that is open. */
    struct flame_box box;
    bool has_rect, has_title, is_marker, is_guessed;
    struct strbuf title, module, metric_name, fidelity;
};

static enum confidence svg_sniff(struct str head, bool whole)
{
    (void)whole;
    struct str root = xml_from_root(head);
    return xml_starts_with(root, "svg") && (str_find(root, STR("%)</title>")) ||
                                            str_find(root, STR("Flame graph stack visualization")))
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* Pixels or percents. `blur` rises to what the last digit is worth. */
static bool read_place(struct str text, int64_t *place, int64_t *blur)
{
    text.len -= str_ends(text, STR("%"));
    const char *point = text.len ? memchr(text.ptr, '.', text.len) : NULL;
    int64_t step = 1;
    for (ptrdiff_t i = point ? text.ptr + text.len - point - 1 : 0; i < PLACE_DECIMALS; i++)
        step *= 10;
    *blur = MAX(*blur, step);
    return text.len && str_to_scaled(text, PLACE_DECIMALS, place) && *place > -FARTHEST &&
           *place < FARTHEST;
}

static int64_t read_exact(struct str text)
{
    int64_t value;
    return text.len && str_to_i64(text, &value) && value >= 0 ? value : UNKNOWN;
}

static void copy_attribute(struct strbuf *out, const struct xml_element *element, const char *name)
{
    strbuf_truncate(out, 0);
    strbuf_add(out, xml_attribute(element, name));
}

static void read_rect(struct reader *reader, const struct xml_element *rect)
{
    struct flame_box *box = &reader->box;
    *box = (struct flame_box){.calls = UNKNOWN, .line = reader->in->diag->line};
    int64_t width = 0, unused = 0;
    reader->has_rect = read_place(xml_attribute(rect, "y"), &box->y, &unused) &&
                       read_place(xml_attribute(rect, "x"), &box->left, &box->blur) &&
                       read_place(xml_attribute(rect, "width"), &width, &box->blur);
    int64_t left = read_exact(xml_prefixed_attribute(rect, "fg", "x"));
    int64_t count = read_exact(xml_prefixed_attribute(rect, "fg", "w"));
    if (left != UNKNOWN && count != UNKNOWN && MAX(left, count) < FARTHEST) {
        box->left = left;
        box->blur = 0;
        width = count;
    }
    box->right = box->left + MAX(width, 0);
    box->value.total = read_exact(xml_attribute(rect, "data-total"));
    box->value.self = read_exact(xml_attribute(rect, "data-self"));
    reader->is_marker = xml_attribute(rect, "data-marker").ptr;
    reader->is_guessed = xml_attribute(rect, "data-guessed").ptr;
    copy_attribute(&reader->module, rect, "data-module");
    copy_attribute(&reader->metric_name, rect, "data-metric");
    copy_attribute(&reader->fidelity, rect, "data-fidelity");
}

static void begin_tree(struct reader *reader, uint32_t metric)
{
    reader->metric = metric;
    if (!reader->is_flat)
        reader->tree = printed_begin(reader->builder, &metric, 1, INDENTS_RELIABLE);
}

/* "NAME (COUNT UNIT, PERCENT%)", from the right, since a name can hold anything. */
static bool read_common_title(struct reader *reader, struct str title)
{
    struct builder *builder = reader->builder;
    struct flame_box *box = &reader->box;
    struct str name = title, figures;
    struct printed_number number;
    do { /* the unit may have brackets too */
        const char *open = memrchr(name.ptr, '(', name.len);
        if (!open || !str_ends(title, STR("%)")))
            return false;
        name = str_between(title.ptr, open);
        figures = str_after(title, name.len + 1);
    } while (!is_digit(*figures.ptr));
    if (number_take(&figures, MARK_POINT, &number) != NUMBER_OK)
        return false;
    if (reader->metric == NO_ID) {
        if (memchr(figures.ptr, ';', figures.len))
            builder_note(builder,
                         "The graph is differential; these are the later profile's costs.");
        begin_tree(reader,
                   flame_metric(builder, str_trim(str_cut(&figures, ',')), &reader->factor));
    }
    box->value.self = UNKNOWN;
    if (!cell_scale(number, reader->factor, &box->value, reader->in->diag))
        return false;
    if (box->value.total)
        reader->narrowest = MIN(reader->narrowest, box->value.total / reader->factor);
    name = cell_trim(name);
    box->frame = str_is(name, "all") ? ROOT_FRAME : flame_function(builder, name, STR(""));
    return true;
}

/* The first box is the whole. `total` is the rest of the title's line of that name. */
static void begin_own_tree(struct reader *reader, struct str total)
{
    struct builder *builder = reader->builder;
    struct scale scale = {UNIT_COUNT, 1};
    cell_find_scale(total, &(struct cell_style){.mark = MARK_POINT}, &scale);
    struct str name = strbuf_str(&reader->metric_name), fidelity = strbuf_str(&reader->fidelity);
    reader->is_flat = str_is(fidelity, fidelity_name(FIDELITY_FLAT));
    begin_tree(reader, name.len
                           ? builder_metric(builder, name, scale.unit)
                           : flame_metric(builder, str_of(unit_name(scale.unit)), &reader->factor));
    reader->is_own = true;
    reader->is_estimate = str_is(fidelity, fidelity_name(FIDELITY_ESTIMATED));
    if (reader->is_flat)
        builder_set_fidelity(builder, reader->metric, FIDELITY_FLAT);
    else if (str_is(fidelity, fidelity_name(FIDELITY_SAMPLED)))
        builder_set_fidelity(builder, reader->metric, FIDELITY_SAMPLED);
    else if (!str_is(fidelity, fidelity_name(FIDELITY_EXACT)))
        builder_set_fidelity(builder, reader->metric, FIDELITY_ROUNDED);
}

/* Of "~1.2 s → ~1.5 s (+300 ms)" it leaves "1.5 s (+300 ms)". */
static struct str later_figure(struct str text)
{
    const char *arrow = str_find(text, STR("→ "));
    if (arrow)
        text = str_between(arrow + strlen("→ "), text.ptr + text.len);
    str_skip(&text, STR("~"));
    return text;
}

static void read_own_figure(struct reader *reader, struct str text, int64_t *figure)
{
    struct cell_style style = {
        MARK_POINT, {builder_metric_unit(reader->builder, reader->metric), 1}, NULL};
    struct printed_value printed = {0};
    if (*figure == UNKNOWN && cell_value(later_figure(text), &style, &printed, reader->in->diag)) {
        *figure = printed.total;
        reader->box.value.rounding = MAX(reader->box.value.rounding, printed.rounding);
    }
}

static bool cut_suffix(struct str *text, struct str suffix)
{
    bool found = str_ends(*text, suffix);
    text->len -= found ? suffix.len : 0;
    return found;
}

static uint32_t own_frame(struct reader *reader, struct str name, struct str place)
{
    const struct str fold = STR(" frames, starting with ");
    const char *folded = is_digit(*name.ptr) ? str_find(name, fold) : NULL;
    if (folded)
        name = str_between(folded + fold.len, name.ptr + name.len);
    if (reader->is_guessed)
        str_skip(&name, STR("~"));
    reader->box.collapsed = cut_suffix(&name, STR(" [+]"));
    if (reader->tree && cut_suffix(&name, STR(" [thread]")))
        return printed_thread(reader->tree, name, place);
    if (reader->is_marker)
        return builder_marker(reader->builder, builder_text(reader->builder, name));
    struct str module = strbuf_str(&reader->module);
    return builder_function_in(reader->builder, name, module,
                               str_equal(place, module) ? STR("") : place);
}

/* The name; perhaps its file or module; then "total 1.2 s (40%)", "self ..." and "calls 12". */
static bool read_own_title(struct reader *reader, struct str title)
{
    struct flame_box *box = &reader->box;
    struct str name = str_cut(&title, '\n'), place = STR("");
    while (title.len) {
        struct str line = str_cut(&title, '\n');
        if (str_skip(&line, STR("total "))) {
            if (reader->metric == NO_ID)
                begin_own_tree(reader, later_figure(line));
            read_own_figure(reader, line, &box->value.total);
        } else if (reader->is_own && str_skip(&line, STR("self "))) {
            read_own_figure(reader, line, &box->value.self);
        } else if (str_skip(&line, STR("calls "))) {
            if (!reader->is_estimate)
                cell_count(later_figure(line), &box->calls, reader->in->diag);
        } else {
            place = line;
        }
    }
    if (box->value.total == UNKNOWN && !reader->is_flat)
        box->value.total = box->value.self;
    if (!reader->is_own || MAX(box->value.total, box->value.self) < 0)
        return false;
    box->frame = reader->boxes.count ? own_frame(reader, name, place) : ROOT_FRAME;
    return true;
}

static void on_open(void *context, const struct xml_element *element)
{
    struct reader *reader = context;
    if (str_is(element->name, "g") || str_is(element->name, "a"))
        reader->has_rect = reader->has_title = false;
    else if (str_is(element->name, "rect"))
        read_rect(reader, element);
    reader->in_heading = element->depth == 1 && str_is(element->name, "text") &&
                         str_is(xml_attribute(element, "font-size"), "12");
}

static void on_close(void *context, const struct xml_element *element, struct str text)
{
    struct reader *reader = context;
    if (str_is(element->name, "title") && element->depth > 1) {
        strbuf_truncate(&reader->title, 0);
        strbuf_add(&reader->title, str_trim(text));
        reader->has_title = true;
    } else if (reader->in_heading) {
        strbuf_putc(&reader->heading, ' ');
        strbuf_add(&reader->heading, str_trim(text));
    } else if (reader->has_title && (str_is(element->name, "g") || str_is(element->name, "a"))) {
        struct str title = strbuf_str(&reader->title);
        bool is_own =
            reader->metric != NO_ID ? reader->is_own : str_starts(title, STR("all\ntotal "));
        if (reader->has_rect && (is_own ? read_own_title : read_common_title)(reader, title))
            VEC_PUSH(reader->boxes, reader->box);
        else
            diag_count(reader->in->diag, "skipped frames that have no count or no place");
        reader->has_title = false;
    }
    reader->in_heading = false;
}

static void add_box(struct reader *reader, struct flame_box *box, int64_t depth, int64_t rounding)
{
    struct builder *builder = reader->builder;
    reader->in->diag->line = box->line;
    struct printed_row row = printed_blank_row(box->frame, depth);
    if (depth && box->frame == ROOT_FRAME)
        row.frame = builder_function(builder, STR("all"));
    row.values[0] = box->value;
    row.values[0].rounding = MAX(box->value.rounding, rounding);
    row.calls = box->calls;
    row.collapsed = box->collapsed;
    if (!depth && reader->is_own)
        row.values[0].self = 0;
    printed_add(reader->tree, &row);

    int64_t self = row.values[0].self;
    if (self != UNKNOWN && !box->value.rounding && box->room > self) {
        row = printed_blank_row(builder_marker(builder, "[not drawn]"), depth + 1);
        row.values[0].total = box->room - self;
        row.calls = reader->has_calls ? 0 : UNKNOWN;
        printed_add(reader->tree, &row);
    }
}

static void add_tree(struct reader *reader)
{
    struct flame_box *boxes = reader->boxes.at;
    /* Fractions are rounded frame by frame, which shows where children pass their parent. */
    int64_t rounding = 0;
    for (size_t i = 0; i < reader->boxes.count; i++) {
        if (boxes[i].room < 0)
            rounding = reader->factor;
        reader->has_calls |= boxes[i].calls != UNKNOWN;
    }
    int64_t depth = 0;
    for (uint32_t at = 0; at != NO_ID && input_ok(reader->in);) {
        add_box(reader, &boxes[at], depth, rounding);
        if (boxes[at].first_child != NO_ID) {
            at = boxes[at].first_child;
            depth++;
            continue;
        }
        for (; at && boxes[at].next_sibling == NO_ID; depth--)
            at = boxes[at].parent;
        at = boxes[at].next_sibling;
    }
}

/* The picture of a flat list draws each function as wide as its self. */
static void add_flat_list(struct reader *reader)
{
    struct builder *builder = reader->builder;
    int64_t rest = reader->boxes.at->value.total;
    for (size_t i = 1; i < reader->boxes.count; i++) {
        const struct flame_box *box = &reader->boxes.at[i];
        if (box->value.self < 0)
            continue;
        rest = MAX(rest - box->value.self, 0);
        builder_add_flat(builder, reader->metric,
                         (struct flat_row){box->frame, box->value.self, box->value.total,
                                           MAX(box->calls, 0), box->value.rounding, 0});
    }
    if (rest > 0)
        builder_add_flat(builder, reader->metric,
                         (struct flat_row){.frame = builder_marker(builder, "[not drawn]"),
                                           .self = rest,
                                           .total = rest});
}

static void build(struct reader *reader)
{
    struct builder *builder = reader->builder;
    if (reader->is_flat && reader->boxes.count)
        add_flat_list(reader);
    else if (picture_link(&reader->boxes, builder))
        add_tree(reader);
    else if (reader->in->diag->warnings.count)
        input_fail(reader->in, "the flame graph lacks its frame 'all'; %s",
                   VEC_LAST(reader->in->diag->warnings).text);
    else
        input_fail(reader->in, "found no frame such as 'all (1,234 samples, 100%%)'");
    flame_note_first_lines(builder);
    if (reader->is_own)
        builder_note(builder, "Read back from a picture that says:%s",
                     strbuf_text(&reader->heading));
    else if (input_ok(reader->in) && reader->narrowest < INT64_MAX)
        flame_note_narrow(builder, reader->metric, reader->narrowest, reader->factor);
}

static void svg_parse(struct input *in, struct builder *builder, const struct read_options *options)
{
    (void)options;
    struct reader reader = {.in = in, .builder = builder, .metric = NO_ID, .narrowest = INT64_MAX};
    xml_read(in, &(struct xml_handler){on_open, on_close}, &reader);
    diag_leave_place(in->diag);
    if (input_ok(in))
        build(&reader);
    diag_leave_place(in->diag);
    if (reader.tree)
        printed_end(reader.tree);
    free(reader.boxes.at);
    free(reader.heading.at);
    free(reader.title.at);
    free(reader.module.at);
    free(reader.metric_name.at);
    free(reader.fidelity.at);
}

const struct format format_flamegraph_svg = {
    .name = "flamegraph-svg",
    .summary = "flame graphs in SVG, from flamegraph.pl, inferno, py-spy or proftree",
    .sniff = svg_sniff,
    .parse = svg_parse,
};
