#include "parsers/jprofiler/view.h"

#include "src/base/text.h"

void jprofiler_add_field(struct jprofiler_view *view, struct str label, struct str value)
{
    value = cell_trim(value);
    /* A translated status keeps the English word in brackets. */
    view->runnable_only |= str_is_folded(value, "Runnable") || str_ends(value, STR("(Runnable)"));
    builder_meta(view->builder, cell_trim(label), value);
}

/* False if the row cannot join those before it. */
static bool admit(struct jprofiler_view *view, bool tree, enum unit unit,
                  const struct printed_row *row)
{
    struct builder *builder = view->builder;
    if (view->kind == VIEW_EMPTY) {
        view->kind = tree ? VIEW_TREE : VIEW_HOT_SPOTS;
        view->unit = unit;
        view->metric = builder_metric(builder, unit == UNIT_NS ? STR("time") : STR("bytes"), unit);
        view->tree = tree ? printed_begin(builder, &view->metric, 1, view->indents) : NULL;
        if (!tree)
            builder_set_fidelity(builder, view->metric, FIDELITY_FLAT);
        view->first = row->values[0];
        view->first_percent = row->percent;
    }
    return unit == view->unit ||
           diag_fail(builder_diag(builder),
                     "rows of time and rows of bytes are mixed; put each view in a "
                     "file of its own");
}

void jprofiler_add_node(struct jprofiler_view *view, enum unit unit, struct str name,
                        struct printed_row *row)
{
    if (!admit(view, true, unit, row))
        return;
    row->frame = builder_function(view->builder, name);
    row->cut = true;
    printed_add(view->tree, row);
}

void jprofiler_add_hot_spot(struct jprofiler_view *view, enum unit unit, struct str name,
                            const struct printed_row *row)
{
    if (admit(view, false, unit, row))
        builder_add_flat(view->builder, view->metric,
                         (struct flat_row){.frame = builder_function(view->builder, name),
                                           .self = row->values[0].total,
                                           .total = UNKNOWN,
                                           .calls = MAX(row->calls, 0),
                                           .rounding = row->values[0].rounding});
}

/* The grammar admits only the spellings that scale_find knows, and damaged ones of µs. */
static struct scale scale_of(struct jprofiler_view *view, struct str unit)
{
    struct scale scale = {UNIT_NS, 1000};
    if (str_equal(unit, STR("µs")))
        return scale;
    if (str_equal(unit, STR("ms")))
        return (struct scale){UNIT_NS, 1000000};
    if (!scale_find(unit, &scale) && !utf8_is_clean(unit))
        diag_warn(builder_diag(view->builder),
                  "the text is not UTF-8; name its encoding with --encoding");
    view->assumed_kilobytes |= scale.unit == UNIT_BYTES && scale.factor % 1000 == 0;
    return scale;
}

static bool read_figures(struct jprofiler_view *view, const struct jprofiler_row *text,
                         struct printed_row *row, enum unit *unit)
{
    const struct jprofiler_figures *known = &text->figures;
    if (known->unit) {
        *unit = UNIT_NS;
        row->values[0].total = known->amount * known->unit;
        row->values[0].rounding = known->unit;
        row->calls = known->calls;
        row->percent = known->percent;
        return true;
    }
    struct diag *diag = builder_diag(view->builder);
    struct scale scale = scale_of(view, text->unit);
    struct str amount = text->amount;
    struct printed_number number;
    *unit = scale.unit;
    /* JProfiler prints whole amounts, so 1.907 is 1907 in any locale. */
    if (!cell_take_number(&amount, MARK_NONE, "an amount", &number, diag) ||
        !cell_scale(number, scale.factor, &row->values[0], diag))
        return false;
    if (amount.len)
        return diag_fail(diag, "expected an amount, found '%.*s'", STR_SHOWN(text->amount));
    if (text->percent.len)
        row->percent = cell_percent(text->percent);
    return !text->count.len || cell_count(text->count, &row->calls, diag);
}

/* The last root may stand for direct calls into unprofiled classes, which the 100% leaves out. */
static bool is_outside(struct jprofiler_view *view, const struct jprofiler_row *text,
                       const struct printed_row *row)
{
    if (view->outside && (row->indent > view->outside_indent || !text->percent.len))
        return true;
    view->outside = false;
    if (view->kind == VIEW_EMPTY || (row->percent < 0) == (view->first_percent < 0))
        return false;
    if (text->percent.len || jprofiler_is_qualified(jprofiler_function_name(text->name))) {
        diag_warn(builder_diag(view->builder),
                  "only some rows start with a percent; the others may have lost their start");
        return false;
    }
    view->outside = true;
    view->outside_indent = row->indent;
    view->outside_total = row->values[0].total;
    return true;
}

void jprofiler_read_node(struct jprofiler_view *view, const struct jprofiler_row *text,
                         int64_t indent, bool collapsed)
{
    struct diag *diag = builder_diag(view->builder);
    bool back_trace = text->word.len > STR("hot spot").len && (text->word.ptr[0] | 0x20) == 'h';
    if (view->kind == VIEW_HOT_SPOTS) {
        if (str_is_folded(text->word, "inv."))
            diag_count(diag, "skipped rows of a call tree that follow the hot spots");
        return;
    }
    if (back_trace && view->kind == VIEW_EMPTY)
        diag_fail(diag, "these rows are the callers of a hot spot, not a call tree; copy the row "
                        "of the hot spot too, or export the Call Tree view");
    struct printed_row row = printed_blank_row(NO_ID, indent);
    enum unit unit;
    row.collapsed = collapsed;
    if (back_trace)
        diag_count(diag, "skipped rows of hot spots that follow the call tree");
    else if (read_figures(view, text, &row, &unit) && !is_outside(view, text, &row))
        jprofiler_add_node(view, unit, jprofiler_function_name(text->name), &row);
}

void jprofiler_read_hot_spot(struct jprofiler_view *view, const struct jprofiler_row *text)
{
    struct printed_row row = printed_blank_row(NO_ID, 0);
    enum unit unit;
    if (view->kind == VIEW_TREE)
        diag_count(builder_diag(view->builder),
                   "skipped rows of hot spots that follow the call tree");
    else if (read_figures(view, text, &row, &unit))
        jprofiler_add_hot_spot(view, unit, jprofiler_function_name(text->name), &row);
}

/* A paste is often a part, and keeps its printed percents. */
static void add_remainder(struct jprofiler_view *view, double rest)
{
    struct builder *builder = view->builder;
    uint32_t frame = builder_marker(builder, NOT_IN_THE_TEXT);
    int64_t cost = (int64_t)MIN(rest, 0x1p62);
    if (view->kind == VIEW_TREE)
        builder_add(builder, builder_child(builder, ROOT, frame), view->metric, cost);
    else
        builder_add_flat(builder, view->metric, (struct flat_row){frame, cost, UNKNOWN, 0, 0, 0});
}

/* Holds the sum of the rows against the whole that the first row's percent implies. */
static void check_coverage(struct jprofiler_view *view)
{
    const double slack = 0.02, percent_step = view->kind == VIEW_TREE ? 0.1 : 1;

    double sum = (double)builder_total(view->builder, view->metric),
           first = (double)view->first.total;
    double percent = view->first_percent;
    if (percent < 10 * percent_step || !view->first.total)
        return;
    double least = 100 * first / (percent + percent_step);
    double most = 100 * (first + (double)view->first.rounding) / (percent - percent_step);
    bool sound_paste =
        view->indents == INDENTS_MAY_BE_LOST && !builder_diag(view->builder)->warnings.count;
    if (sound_paste && sum < least * (1 - slack / 4))
        add_remainder(view, 100 * first / percent - sum);
    else if (sum < least * (1 - slack))
        builder_note(view->builder,
                     "The rows hold about %.0f%% of what JProfiler measured; percents here are "
                     "shares of the rows.",
                     percent * sum / first);
    else if (sum > most * (1 + slack))
        diag_warn(builder_diag(view->builder),
                  "the outermost rows add up to %.0f%% by the file's own percents: it may hold "
                  "several views, or rows that lost their indent",
                  percent * sum / first);
}

void jprofiler_finish(struct jprofiler_view *view)
{
    struct builder *builder = view->builder;
    diag_leave_place(builder_diag(builder));
    if (view->kind == VIEW_EMPTY) {
        diag_fail(builder_diag(builder),
                  "found no row of a JProfiler call tree or hot spot list, such as "
                  "'12.5%% - 340 ms - 2 inv. a.B.run'; the view must show times");
        return;
    }
    if (view->tree)
        printed_end(view->tree);
    check_coverage(view);
    if (view->unit == UNIT_BYTES)
        builder_describe(builder, view->metric, "bytes allocated; the calls count allocations");
    else if (view->runnable_only)
        builder_describe(builder, view->metric,
                         "while runnable; waiting and being blocked are left out");
    if (view->assumed_kilobytes)
        builder_note(builder, "A kB is taken as 1,000 bytes, and a MB as 1,000 kB.");
    if (view->outside_total)
        builder_note(builder,
                     "A last row with no percent (%s of direct calls to unprofiled classes) is "
                     "left out, as JProfiler leaves it out of its 100%%.",
                     format_value(view->outside_total, view->unit).text);
}
