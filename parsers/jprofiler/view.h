/* view.h - one exported view of JProfiler, a call tree or hot spots, on its way to the builder. */
#pragma once

#include "parsers/common/cells.h"
#include "parsers/format.h"
#include "parsers/jprofiler/grammar.h"

/* Starts as all zeros but for `builder` and `indents`. The first row says which view it is. */
struct jprofiler_view {
    struct builder *builder;
    enum printed_indents indents;
    enum { VIEW_EMPTY, VIEW_TREE, VIEW_HOT_SPOTS } kind;
    enum unit unit;
    uint32_t metric;
    struct printed_tree *tree;
    bool runnable_only, assumed_kilobytes;
    /* The first row, whose percent tells how large the whole profile was. */
    struct printed_value first;
    double first_percent;
    /* Rows with no percent, after rows that have one, are outside the profile. */
    bool outside;
    int64_t outside_indent, outside_total;
};

/* A field of the header. */
void jprofiler_add_field(struct jprofiler_view *view, struct str label, struct str value);
/* Adds a row whose values are known, and whose frame is not yet. */
void jprofiler_add_node(struct jprofiler_view *view, enum unit unit, struct str name,
                        struct printed_row *row);
/* Likewise; the row's total is the hot spot's self cost. */
void jprofiler_add_hot_spot(struct jprofiler_view *view, enum unit unit, struct str name,
                            const struct printed_row *row);
/* These two add a row that the grammar matched. */
void jprofiler_read_node(struct jprofiler_view *view, const struct jprofiler_row *text,
                         int64_t indent, bool collapsed);
void jprofiler_read_hot_spot(struct jprofiler_view *view, const struct jprofiler_row *text);
/* Fails if there was no row. */
void jprofiler_finish(struct jprofiler_view *view);

/* The forms that a view is exported in. */

enum confidence jprofiler_sniff_xml(struct str head);
void jprofiler_read_xml(struct input *in, struct jprofiler_view *view);
enum confidence jprofiler_sniff_html(struct str head);
void jprofiler_read_html(struct input *in, struct jprofiler_view *view);
enum confidence jprofiler_sniff_csv(struct str head);
void jprofiler_read_csv(struct input *in, struct jprofiler_view *view);
enum confidence jprofiler_sniff_text(struct str head);
void jprofiler_read_text(struct input *in, struct jprofiler_view *view);
