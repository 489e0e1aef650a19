/*
 * JProfiler's XML export: <tree> around nested <node> elements, with times in microseconds. In a
 * list of hot spots the outermost elements are the hot spots, and those inside are their callers.
 */
#include "src/input/xml.h"

#include "parsers/jprofiler/view.h"

enum { MICROSECOND = 1000 };

struct tree_reader {
    struct jprofiler_view *view;
    struct diag *diag;
    bool call_tree, hot_spots, allocations; /* what the root's type says, if it is in English */
    struct strbuf name;
};

enum confidence jprofiler_sniff_xml(struct str head)
{
    struct str root = xml_from_root(head);
    if (!xml_starts_with(root, "tree") && !xml_starts_with(root, "hotspots"))
        return SNIFF_NO;
    return str_find(root, STR("aggregationLevel=")) || str_find(root, STR("methodSignature=")) ||
                   str_find(root, STR("type=\"Call Tree\""))
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static void read_root(struct tree_reader *reader, const struct xml_element *root)
{
    static const char *const fields[][2] = {{"type", "View"},
                                            {"threadSelection", "Thread selection"},
                                            {"threadStatus", "Thread status"},
                                            {"aggregationLevel", "Aggregation level"}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (xml_attribute(root, fields[i][0]).len)
            jprofiler_add_field(reader->view, str_of(fields[i][1]),
                                xml_attribute(root, fields[i][0]));
    struct str type = xml_attribute(root, "type");
    char *words = str_dup(type.len ? type : root->name);
    reader->call_tree = strcasestr(words, "call tree");
    reader->hot_spots = strcasestr(words, "hot spot") || strcasestr(words, "hotspot");
    reader->allocations = strcasestr(words, "alloc");
    free(words);
}

/* Leaves `value` alone if the node lacks the attribute. */
static void read_value(struct tree_reader *reader, const struct xml_element *node,
                       const char *attribute, int64_t factor, int64_t *value)
{
    struct str text = xml_attribute(node, attribute);
    int64_t number;
    struct printed_value scaled;
    if (text.ptr && cell_count(text, &number, reader->diag) &&
        cell_scale((struct printed_number){number, 0}, factor, &scaled, reader->diag))
        *value = scaled.total;
}

static struct str name_of(struct tree_reader *reader, const struct xml_element *node)
{
    struct str class_name = xml_attribute(node, "class"),
               method = xml_attribute(node, "methodName");
    if (!class_name.len && !method.len)
        return xml_attribute(node, "name").len ? xml_attribute(node, "name") : STR("[unnamed]");
    if (!class_name.len || !method.len)
        return class_name.len ? class_name : method;
    strbuf_truncate(&reader->name, 0);
    strbuf_add(&reader->name, class_name);
    strbuf_putc(&reader->name, '.');
    strbuf_add(&reader->name, method);
    return strbuf_str(&reader->name);
}

static bool read_figures(struct tree_reader *reader, const struct xml_element *node,
                         struct printed_row *row)
{
    struct printed_value *value = &row->values[0];
    if (reader->allocations) {
        read_value(reader, node, "size", 1, &value->total);
    } else {
        read_value(reader, node, "time", MICROSECOND, &value->total);
        read_value(reader, node, "inherentTime", MICROSECOND, &value->self);
        read_value(reader, node, "selfTime", MICROSECOND, &value->self);
    }
    /* Sampling has no counts, which may be written as 0 or -1. */
    if (!str_is(xml_attribute(node, "count"), "-1"))
        read_value(reader, node, "count", 1, &row->calls);
    if (value->total == UNKNOWN && value->self == UNKNOWN)
        return diag_fail(reader->diag, "this <%.*s> has no %s attribute", STR_SHOWN(node->name),
                         reader->allocations ? "size" : "time");
    return !reader->diag->failed;
}

static void read_element(void *context, const struct xml_element *element)
{
    struct tree_reader *reader = context;
    if (!element->depth) {
        read_root(reader, element);
        return;
    }
    bool hot_spot = str_is_folded(element->name, "hotspot");
    reader->hot_spots |= hot_spot && reader->view->kind == VIEW_EMPTY;
    struct printed_row row = printed_blank_row(NO_ID, element->depth);
    struct printed_value *value = &row.values[0];
    if ((!hot_spot && !str_is(element->name, "node")) ||
        (reader->hot_spots && element->depth > 1) || !read_figures(reader, element, &row))
        return;
    enum unit unit = reader->allocations ? UNIT_BYTES : UNIT_NS;
    if (reader->hot_spots) {
        value->total = value->self == UNKNOWN ? value->total : value->self;
        jprofiler_add_hot_spot(reader->view, unit, name_of(reader, element), &row);
    } else if (reader->call_tree || value->self != UNKNOWN) {
        row.collapsed = str_is(xml_attribute(element, "leaf"), "false");
        jprofiler_add_node(reader->view, unit, name_of(reader, element), &row);
    } else {
        diag_fail(reader->diag, "nothing says whether the nodes inside a node are its callees or "
                                "its callers; export the Call Tree view");
    }
}

void jprofiler_read_xml(struct input *in, struct jprofiler_view *view)
{
    struct tree_reader reader = {.view = view, .diag = in->diag};
    xml_read(in, &(struct xml_handler){.open = read_element}, &reader);
    free(reader.name.at);
}
