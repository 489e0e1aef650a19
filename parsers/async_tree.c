/*
 * Text copied from the page that async-profiler writes with `-o tree`. A row gives its depth, its
 * total and its self; some browsers put the name on the next line.
 *
 *     [2] 76.90% 6,591 self: 0.00% 0 org/pkg/Class.method
 */
#include "parsers/common/cells.h"
#include "parsers/common/remainder.h"
#include "parsers/format.h"
#include "src/base/pattern.h"

#define GAP "(?:[ \\t]|\\xc2\\xa0)*+"
#define SHARE                                                                                      \
    "(\\d++(?:[.,]\\d++)?+" GAP "%)" GAP "(\\d++(?:(?:[,.' "                                       \
    "]|\\xc2\\xa0|\\xe2\\x80\\xaf)\\d{3}\\b)*+)"

static const char row_text[] =
    "^[^0-9a-z[]*+\\[(\\d++)\\]" GAP SHARE GAP "self:" GAP SHARE GAP "(.*)";
enum { DEPTH = 1, TOTAL_PERCENT, TOTAL, SELF_PERCENT, SELF, NAME };

static enum confidence async_tree_sniff(struct str head, bool whole)
{
    (void)whole;
    if (!str_find(head, STR("self:")))
        return SNIFF_NO;
    struct diag diag = {0};
    struct pattern *pattern = pattern_compile(row_text, PATTERN_ANY_CASE | PATTERN_BYTES, &diag);
    bool found = false;
    for (struct str line; !found && str_next_line(&head, &line);)
        found = pattern_match(pattern, line, &diag);
    pattern_free(pattern);
    return found ? SNIFF_LIKELY : SNIFF_NO;
}

/* Reads the row that the pattern has just matched. */
static void read_row(struct input *in, struct builder *builder, struct printed_tree *tree,
                     struct pattern *pattern, struct remainder *roots)
{
    struct printed_row row = printed_blank_row(NO_ID, 0);
    struct str name = cell_trim(pattern_group(pattern, NAME));
    if (!cell_count(pattern_group(pattern, DEPTH), &row.indent, in->diag) ||
        !cell_count(pattern_group(pattern, TOTAL), &row.values[0].total, in->diag) ||
        !cell_count(pattern_group(pattern, SELF), &row.values[0].self, in->diag))
        return;
    if (!row.indent)
        remainder_count(roots, row.values[0].total,
                        cell_percent(pattern_group(pattern, TOTAL_PERCENT)));
    while (!name.len && input_line(in, &name))
        name = cell_trim(name);
    if (!input_ok(in) || !name.len) {
        diag_count(in->diag, "skipped rows that have no name");
    } else if (pattern_match(pattern, name, in->diag)) {
        input_fail(in, "the row before this one has no name");
    } else {
        row.frame = builder_function(builder, name);
        printed_add(tree, &row);
    }
}

static void async_tree_parse(struct input *in, struct builder *builder,
                             const struct read_options *options)
{
    (void)options;
    struct pattern *pattern = pattern_compile(row_text, PATTERN_ANY_CASE | PATTERN_BYTES, in->diag);
    struct printed_tree *tree = NULL;
    struct remainder roots = {0};
    uint32_t metric = NO_ID;
    bool counts_samples = true;
    for (struct str line; input_line(in, &line);) {
        if (pattern_match(pattern, line, in->diag)) {
            if (!tree) {
                metric = builder_metric(builder, counts_samples ? STR("samples") : STR("counter"),
                                        UNIT_COUNT);
                builder_set_samples(builder, metric, counts_samples ? metric : NO_ID);
                tree = printed_begin(builder, &metric, 1, INDENTS_RELIABLE);
            }
            read_row(in, builder, tree, pattern, &roots);
        } else if (str_starts(cell_trim(line), STR("Backtrace")) && str_find(line, STR("total"))) {
            input_fail(in, "this tree is reversed; write it again without --reverse");
        } else if (str_find(line, STR("self:")) || (tree && memchr(line.ptr, '%', line.len))) {
            diag_count(in->diag, "skipped lines that look like damaged rows");
        } else {
            counts_samples &= !str_find(line, STR("total counter"));
        }
    }
    pattern_free(pattern);
    diag_leave_place(in->diag);
    if (tree)
        printed_end(tree);
    else
        input_fail(in, "found no row such as '[0] 75.00%% 300 self: 0.00%% 0 App.main'");
    remainder_add(&roots, builder, metric, false);
}

const struct format format_async_tree = {
    .name = "async-tree",
    .summary = "text copied from async-profiler's tree view",
    .sniff = async_tree_sniff,
    .parse = async_tree_parse,
};
