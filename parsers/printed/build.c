/* Hands the sheets of a report to the builder, as one profile. */
#include <math.h>

#include "parsers/printed/sheet.h"
#include "src/model/definitions.h"
#include "src/model/printed.h"

/* A row of stacks may cost this many steps, on average, before the text is refused. */
enum { STEPS_A_ROW = 2000 };

struct build {
    struct report_part *part;
    struct builder *builder;
    struct diag *diag;
    uint32_t metric;
    double scale, whole; /* from the sheets' costs to the metric's; the whole in the latter */
    double placed;       /* how much of it the rows account for */
    /* By frame. */
    struct function {
        double self, total;
        double in, out; /* the costs of its arcs */
        bool listed;
    } * functions;
};

static int64_t amount(const struct build *build, double value)
{
    value *= build->scale;
    if (value < 0x1p62)
        return value < 0 ? UNKNOWN : llround(value);
    fail_too_large(build->diag, "a cost");
    return 0;
}

static int64_t rounding(const struct build *build, struct figure figure)
{
    return has(figure) && figure.step * build->scale > 1 ? amount(build, figure.step) : 0;
}

static struct definition definition_of(const struct row *row, struct strbuf *name)
{
    strbuf_truncate(name, 0);
    strbuf_add(name, row->owner);
    strbuf_puts(name, row->owner.len ? "." : "");
    strbuf_add(name, row->name.len || !row->file.len ? row->name : STR("[unknown]"));
    return (struct definition){strbuf_str(name), row->module.len ? row->module : STR(""),
                               row->file.len ? row->file : STR(""), 0, 0};
}

#define FOR_ROWS(row, part)                                                                        \
    for (size_t sheet_ = 0; sheet_ < (part)->sheets.count; sheet_++)                               \
        for (struct row *row = (part)->sheets.at[sheet_].rows.at,                                  \
                        *end_ = row + (part)->sheets.at[sheet_].rows.count;                        \
             row < end_; row++)

/* What follows the ellipsis in a path that was cut to fit; its ptr is NULL for a whole one. */
static struct str tail_of(struct str file)
{
    const char *cut = str_find(file, STR("…"));
    return cut ? str_between(cut + STR("…").len, file.ptr + file.len) : (struct str){0};
}

/* A path is cut by more at each depth, so it takes the fullest form that its function has. */
static void restore_files(struct report_part *part)
{
    struct interner names = {0};
    VEC(struct str) fullest = {0};
    for (int restoring = 0; restoring < 2; restoring++)
        FOR_ROWS(row, part)
        {
            if (!row->file.len || !row->name.len)
                continue;
            uint32_t id = intern(&names, row->name);
            while (id >= fullest.count)
                VEC_PUSH(fullest, row->file);
            struct str *full = &fullest.at[id], tail = tail_of(row->file), its = tail_of(*full);
            if (restoring && tail.ptr && str_ends(*full, tail))
                row->file = *full;
            else if (!restoring && its.ptr && str_ends(row->file, its))
                *full = row->file;
        }
    interner_free(&names);
    free(fullest.at);
}

/* A row that gives only a name, as branches do, means the function that another row describes. */
static void name_frames(struct build *build)
{
    struct definitions definitions = {0};
    struct interner names = {0};
    VEC(uint32_t) described = {0};
    struct strbuf name = {0};
    for (int bare = 0; bare < 2; bare++)
        FOR_ROWS(row, build->part)
        {
            bool is_bare =
                !row->module.len && (!row->file.len || build->part->tool->traits & PERF_GRAPHS);
            if (bare != is_bare || row->kind == ROW_OWN || row->id.len)
                continue;
            struct definition definition = definition_of(row, &name);
            definition.module = builder_module(build->builder, definition.module);
            if (build->part->tool->traits & DEFINED_AT) {
                definition.line = row->source_line;
                definition.column = row->source_column;
            }
            uint32_t id = intern(&names, definition.name);
            row->frame = bare && id < described.count ? described.at[id]
                                                      : definitions_add(&definitions, definition);
            if (id == described.count)
                VEC_PUSH(described, row->frame);
        }
    FOR_ROWS(row, build->part)
    row->frame = row->kind == ROW_OWN || row->id.len
                     ? ROOT_FRAME
                     : definitions_frame(&definitions, build->builder, row->frame);
    definitions_free(&definitions);
    interner_free(&names);
    free(described.at);
    free(name.at);
}

/* A line without a file is a place in the caller, which says nothing of this row's own cost. */
static uint32_t site_of(const struct build *build, const struct row *row)
{
    return row->file.len ? builder_at_line(build->builder, row->frame, row->file, row->source_line)
                         : row->frame;
}

static void add_to_list(struct build *build, const struct sheet *sheet, const struct row *row,
                        bool needs_total)
{
    struct function *function = &build->functions[row->frame];
    double self = MAX(row->cost[SELF].value, 0), total = row->cost[TOTAL].value;
    bool overlaps = total > self && function->total > 0;
    bool estimated = overlaps || (total < 0 && needs_total && !sheet->plain);
    if (overlaps)
        builder_note(build->builder,
                     "A function with several rows has the sum of their totals (~), "
                     "which is too high if it calls itself.");
    if (total >= 0 || needs_total || sheet->plain)
        total =
            MAX(0, MIN(MAX(self, total), MAX(self, build->whole / build->scale) - function->total));
    function->self += self;
    function->total += MAX(total, 0);
    build->placed += (double)amount(build, self);
    builder_add_flat(build->builder, build->metric,
                     (struct flat_row){site_of(build, row), amount(build, self),
                                       amount(build, total), MAX(row->calls, 0),
                                       rounding(build, row->cost[SELF]),
                                       estimated           ? NODE_ESTIMATED
                                       : sheet->lacks_self ? NODE_SELF_GUESSED
                                                           : 0});
}

/* Adds the functions that no earlier sheet had. */
static void add_list(struct build *build, const struct sheet *sheet, bool needs_total)
{
    const struct row *rows = sheet->rows.at;
    for (size_t i = 0; i < sheet->rows.count; i++)
        if (rows[i].kind != ROW_BRANCH && rows[i].frame != ROOT_FRAME &&
            !build->functions[rows[i].frame].listed)
            add_to_list(build, sheet, &rows[i], needs_total);
    for (size_t i = 0; i < sheet->rows.count; i++)
        build->functions[rows[i].frame].listed |= rows[i].kind != ROW_BRANCH;
}

/* Each arc is printed twice, so a caller's is taken only if that caller has no block. */
static void add_arcs(struct build *build, const struct sheet *sheet)
{
    const struct row *rows = sheet->rows.at;
    for (size_t head = 0; head < sheet->rows.count; head++)
        for (int step = -1; step <= 1 && rows[head].kind != ROW_BRANCH; step += 2)
            for (size_t i = head + (size_t)step;
                 i < sheet->rows.count && rows[i].kind == ROW_BRANCH &&
                 rows[i].block == rows[head].block;
                 i += (size_t)step) {
                const struct row *caller = step < 0 ? &rows[i] : &rows[head];
                const struct row *callee = step < 0 ? &rows[head] : &rows[i];
                double cost = MAX(rows[i].cost[TOTAL].value, 0);
                if ((step < 0 && build->functions[caller->frame].listed) ||
                    caller->frame == callee->frame)
                    continue;
                build->functions[caller->frame].out += cost;
                build->functions[callee->frame].in += cost;
                builder_add_edge(build->builder, build->metric,
                                 (struct edge){caller->frame, callee->frame, amount(build, cost),
                                               MAX(rows[i].calls, 0)});
            }
}

static void add_ends_of_arcs(struct build *build, uint32_t frames)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        const struct function *function = &build->functions[frame];
        if (function->listed || function->in + function->out == 0)
            continue;
        builder_add_flat(build->builder, build->metric,
                         (struct flat_row){frame, 0,
                                           amount(build, MAX(function->in, function->out)), 0, 0,
                                           NODE_ESTIMATED | NODE_SELF_GUESSED});
        builder_note(build->builder,
                     "Functions that the text names only as a caller or callee are marked ~: their "
                     "self is unknown, and their total may be higher.");
    }
}

static void add_tree(struct build *build, const struct sheet *sheet)
{
    struct printed_tree *tree =
        printed_begin(build->builder, &build->metric, 1,
                      sheet->lost_indent ? INDENTS_MAY_BE_LOST : INDENTS_RELIABLE);
    struct row *rows = sheet->rows.at;
    for (size_t i = 0; i < sheet->rows.count && !build->diag->failed; i++) {
        struct row *row = &rows[i];
        row->indent = row->parent == NO_ROW ? 0 : rows[row->parent].indent + 1;
        if (row->thread.len && (!i || row->block != rows[i - 1].block))
            printed_move_to(tree, builder_thread(build->builder, ROOT, row->thread, STR("")));
        if (row->kind == ROW_OWN)
            continue;
        bool is_sum =
            row->parent == NO_ROW && build->part->sum.len && str_equal(row->name, build->part->sum);
        uint32_t frame = row->id.len          ? printed_thread(tree, row->name, row->id)
                         : is_sum             ? ROOT_FRAME
                         : sheet->lost_indent ? row->frame
                                              : site_of(build, row);
        struct printed_row printed = printed_blank_row(frame, row->indent);
        struct figure self = row->cost[SELF], total = is_sum ? NO_FIGURE : row->cost[TOTAL];
        if (row->id.len || (build->part->tool->traits & OWN_ROWS && !row->lacks_callees))
            self = NO_FIGURE;
        else if (row->lacks_callees && !has(self))
            self = (struct figure){0, 0};
        printed.values[0] =
            (struct printed_value){amount(build, total.value), amount(build, self.value),
                                   MAX(rounding(build, total), rounding(build, self))};
        printed.calls = is_sum ? UNKNOWN : row->calls;
        printed.collapsed = row->has_callees;
        build->diag->line = row->line;
        printed_add(tree, &printed);
    }
    diag_leave_place(build->diag);
    printed_end(tree);
    build->placed = (double)builder_total(build->builder, build->metric);
}

typedef VEC(const struct row *) row_path;

/* `path` runs from the last row of a branch up to the function's own. */
static void add_stack(struct build *build, const struct sheet *sheet, const row_path *path,
                      double cost)
{
    const struct row *function = VEC_LAST(*path);
    size_t callers = path->count - 1;
    /* perf prints the function once more, at its end of the stack. */
    bool repeats = callers && build->part->tool->traits & PERF_GRAPHS &&
                   str_equal(path->at[sheet->inward ? 0 : callers - 1]->name, function->name);
    uint32_t node = ROOT;
    for (size_t n = 0; n + repeats < callers; n++) {
        const struct row *row = path->at[sheet->inward ? callers - 1 - n : n];
        if (row->name.len && !str_is(row->name, "[...]"))
            node = builder_child(build->builder, node, site_of(build, row));
    }
    node = builder_child(build->builder, node, site_of(build, function));
    builder_add(build->builder, node, build->metric, amount(build, cost));
    build->functions[function->frame].self += cost;
    build->placed += (double)amount(build, cost);
}

/* What a row has beyond the rows under it is a stack that ends there. */
static void add_stacks(struct build *build, const struct sheet *sheet)
{
    struct row *rows = sheet->rows.at;
    row_path path = {0};
    size_t steps = 0;
    for (size_t i = 0; i < sheet->rows.count && !build->diag->failed; i++) {
        struct row *row = &rows[i];
        /* Rounding may give branches a little more than the row that they divide. */
        double kept = row->parent == NO_ROW ? 1 : rows[row->parent].below.step;
        double cost = row->cost[SELF].value * kept, below = MAX(row->below.value, 0);
        row->below.step = below > cost ? cost / below : 1;
        if (below >= cost)
            continue;
        path.count = 0;
        for (size_t at = i; at != NO_ROW; at = rows[at].parent)
            VEC_PUSH(path, &rows[at]);
        if (path.count > MAX_STACK_DEPTH || (steps += path.count) / STEPS_A_ROW > sheet->rows.count)
            fail_at(build->diag, row->line, "the stacks are too deep for a printed report");
        add_stack(build, sheet, &path, cost - below);
    }
    free(path.at);
}

/* Self cost that the list has and the stacks lack. */
static void add_without_callers(struct build *build, const struct sheet *list)
{
    for (size_t i = 0; i < list->rows.count; i++) {
        const struct row *row = &list->rows.at[i];
        double *covered = &build->functions[row->frame].self, self = MAX(row->cost[SELF].value, 0);
        double rest = MIN(self - *covered, (build->whole - build->placed) / build->scale);
        *covered = MAX(*covered - self, 0);
        if (rest <= 0)
            continue;
        builder_add(build->builder, builder_child(build->builder, ROOT, site_of(build, row)),
                    build->metric, amount(build, rest));
        build->placed += (double)amount(build, rest);
    }
}

static void add_remainder(struct build *build, const struct sheet *sheet, bool one_level,
                          bool has_totals)
{
    double rest = round(build->whole - build->placed);
    if (rest < 1 || sheet->lost_indent || (!one_level && rest <= sheet->whole.step * build->scale))
        return;
    int64_t cost = amount(build, rest / build->scale);
    uint32_t frame =
        builder_marker(build->builder, sheet->lacks_self ? "[self not given]" : NOT_IN_THE_TEXT);
    if (one_level)
        builder_add_flat(build->builder, build->metric,
                         (struct flat_row){frame, cost, has_totals ? cost : UNKNOWN, 0, 0, 0});
    else
        builder_add(build->builder, builder_child(build->builder, ROOT, frame), build->metric,
                    cost);
    if (sheet->lacks_self)
        diag_warn(build->diag, "the rows give only totals, which overlap; each self is unknown and "
                               "shown as 0, so use --sort total");
    else if (rest >= build->whole / 2000)
        builder_note(build->builder,
                     "The rows account for %s of the profile; the rest is shown as " NOT_IN_THE_TEXT
                     ".",
                     format_percent(build->placed / build->whole).text);
}

static void add_metric(struct build *build, const struct sheet *sheet)
{
    const struct report_part *part = build->part;
    enum unit unit = sheet->unitless ? UNIT_SHARE : sheet->unit;
    struct str name = part->metric;
    if (unit == UNIT_COUNT &&
        (str_starts(name, STR("cpu-clock")) || str_starts(name, STR("task-clock"))))
        unit = UNIT_NS;
    if (unit == UNIT_SHARE || !name.len)
        name = str_of(unit == UNIT_SHARE   ? "share"
                      : unit == UNIT_NS    ? "time"
                      : unit == UNIT_BYTES ? "bytes"
                      : part->tool->metric ? part->tool->metric
                                           : "samples");
    build->metric = builder_metric(build->builder, name, unit);
    if (str_is(name, "samples"))
        builder_set_samples(build->builder, build->metric, build->metric);
    if (unit == UNIT_SHARE)
        builder_describe(build->builder, build->metric,
                         "percents; the text gives no total in a known unit");
    build->scale = sheet->unitless && sheet->whole.value > 0 ? SHARE_WHOLE / sheet->whole.value : 1;
    build->whole = sheet->whole.value * build->scale;
}

static double sum_of_selfs(const struct sheet *sheet, double leeway)
{
    double sum = 0;
    for (size_t i = 0; i < sheet->rows.count; i++)
        sum +=
            MAX(sheet->rows.at[i].cost[SELF].value, 0) + leeway * sheet->rows.at[i].cost[SELF].step;
    return sum;
}

static void add_sheets(struct build *build, const struct sheet *list, const struct sheet *detail)
{
    struct builder *builder = build->builder;
    enum nesting nesting = detail ? detail->nesting : LIST;
    const struct sheet *first = list && nesting != TREE ? list : detail;
    assert(first);
    uint32_t frames = builder_frame_count(builder);
    build->functions = xcalloc(frames, sizeof *build->functions);
    add_metric(build, first);
    builder_set_fidelity(builder, build->metric,
                         nesting == LIST    ? FIDELITY_FLAT
                         : nesting == GRAPH ? FIDELITY_ESTIMATED
                                            : FIDELITY_ROUNDED);
    bool has_totals = nesting == GRAPH || first->plain;
    for (size_t i = 0; i < first->rows.count; i++)
        has_totals |= has(first->rows.at[i].cost[TOTAL]);
    if (nesting == TREE) {
        add_tree(build, detail);
    } else if (nesting == CALLERS) {
        add_stacks(build, detail);
        if (list)
            add_without_callers(build, list);
        if (list || detail->layout->header || build->part->tool->traits & PERF_GRAPHS)
            builder_note(builder, "Where the text leaves out stacks or small branches, the totals "
                                  "of callers are lower bounds.");
    } else {
        if (detail) {
            add_list(build, detail, true);
            add_arcs(build, detail);
        }
        for (size_t i = 0; i < build->part->sheets.count; i++)
            if (build->part->sheets.at[i].nesting == LIST &&
                build->part->sheets.at[i].unit == first->unit)
                add_list(build, &build->part->sheets.at[i], has_totals);
        add_ends_of_arcs(build, frames);
    }
    add_remainder(build, first, nesting == LIST || nesting == GRAPH, has_totals);
    free(build->functions);
}

void report_build(struct report_part *part, struct builder *builder)
{
    struct build build = {.part = part, .builder = builder, .diag = builder_diag(builder)};
    const struct sheet *list = NULL, *detail = NULL;
    for (size_t i = 0; i < part->sheets.count && !build.diag->failed; i++) {
        struct sheet *sheet = &part->sheets.at[i];
        VEC_RESERVE(sheet->rows, 1); /* so that even an empty one has an end */
        sheet_nest(sheet, part->tool, build.diag);
        if (!sheet->rows.count)
            continue;
        sheet_check(sheet, part, build.diag);
        const struct sheet **kind = sheet->nesting == LIST ? &list : &detail;
        *kind = *kind && (*kind)->rows.count >= sheet->rows.count ? *kind : sheet;
    }
    diag_leave_place(build.diag);
    if (!list && !detail)
        diag_fail(build.diag, "found no row that names a function");
    if (build.diag->failed || (!list && !detail))
        return;
    if (list && detail &&
        (list->unit != detail->unit ||
         (detail->nesting == TREE && sum_of_selfs(detail, 0.5) < sum_of_selfs(list, -0.5)))) {
        builder_note(builder,
                     "The list is read, since the rows from line %zu on have less of the profile.",
                     detail->rows.at[0].line);
        detail = NULL;
    }
    restore_files(part);
    name_frames(&build);
    add_sheets(&build, list, detail);
}
