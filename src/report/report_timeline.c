/* Cost over time: a chart, a row for each leading function, thread or value, and the phases. */
#include "src/report/caption.h"
#include "src/report/chart.h"
#include "src/report/cost_tables.h"
#include "src/report/on_pieces.h"

enum {
    MARGIN = 34,
    SHARE_WIDTH = 7,
    CHART_ROWS = 5,
    FUNCTION_ROWS = 8,
    USUAL_BINS = 100,
    FEWEST_BINS = 10
};

struct series {
    const struct frame *frame; /* or NULL for a label's value */
    const char *name;
    int64_t total;
};

struct rows {
    const char *title;
    VEC(struct series) list;
    size_t all; /* before the limit */
    int64_t *values;
};

static void add_function(struct rows *rows, uint32_t *frames, const struct tree *tree,
                         const struct function *function)
{
    for (size_t i = 0; i < rows->list.count; i++)
        if (frames[i] == function->frame)
            return;
    const struct frame *frame = tree_frame(tree, function->frame);
    frames[rows->list.count] = function->frame;
    VEC_PUSH(rows->list, (struct series){frame, frame->name, function->cost.total});
}

/* Those that name a phase, and then those with the most self cost. */
static struct rows rows_of_functions(const struct timeline *timeline, function_list *functions,
                                     const struct phases *phases)
{
    struct rows rows = {.title = "Functions, with their callees"};
    uint32_t frames[MOST_FUNCTION_ROWS] = {0};
    functions_sort(functions, timeline->tree, BY_SELF, FUNCTION_ROWS);
    for (size_t p = 0; p < phases->list.count; p++)
        for (size_t i = 0; i < functions->count; i++)
            if (functions->at[i].frame == phases->list.at[p].frame)
                add_function(&rows, frames, timeline->tree, &functions->at[i]);
    for (size_t i = 0; i < MIN(functions->count, FUNCTION_ROWS) && rows.list.count < FUNCTION_ROWS;
         i++)
        if (fraction_of(functions->at[i].cost.self, tree_total(timeline->tree)) >= 0.01)
            add_function(&rows, frames, timeline->tree, &functions->at[i]);
    rows.all = rows.list.count;
    rows.values = timeline_of_functions(timeline, frames, rows.list.count);
    return rows;
}

static struct rows rows_of_threads(const struct timeline *timeline, size_t limit)
{
    const struct tree *tree = timeline->tree;
    thread_list threads = threads_of(tree);
    struct rows rows = {.title = "Threads", .all = threads.count};
    uint32_t *row_of = memset(xmalloc(tree->nodes.count, sizeof *row_of), 0xFF,
                              tree->nodes.count * sizeof *row_of);
    for (uint32_t i = 0; i < (limit ? MIN(limit, threads.count) : threads.count); i++) {
        const struct frame *frame = tree_frame(tree, threads.at[i].frame);
        row_of[threads.at[i].node] = i;
        VEC_PUSH(rows.list, (struct series){frame, frame->name, threads.at[i].total});
    }
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        if (!tree_is_thread(tree, node))
            row_of[node] = row_of[tree->nodes.parent[node]];
    rows.values = timeline_by_node(timeline, row_of, rows.list.count);
    free(row_of);
    free(threads.at);
    return rows;
}

static struct rows rows_of_values(const struct timeline *timeline, const char *key, size_t limit)
{
    const struct divisions *divisions = &timeline->tree->profile->divisions;
    label_list labels = labels_of(timeline->tree, NULL);
    struct rows rows = {.title = key};
    struct id_map row_of_value = {0};
    for (size_t i = 0; i < labels.count; i++) {
        if (strcmp(labels.at[i].key, key) != 0 || (++rows.all > limit && limit))
            continue;
        *id_map_at(&row_of_value, (uintptr_t)labels.at[i].value) = (uint32_t)rows.list.count;
        VEC_PUSH(rows.list, (struct series){NULL, labels.at[i].value, labels.at[i].total});
    }
    uint32_t *row_of = labels_by_set(divisions, key);
    for (size_t set = 0; set < divisions->sets.count; set++)
        row_of[set] = id_map_get(
            &row_of_value,
            row_of[set] == NO_ID ? 0 : (uintptr_t)divisions->labels.at[row_of[set]].value);
    rows.values = timeline_by_set(timeline, row_of, rows.list.count);
    free(row_of);
    id_map_free(&row_of_value);
    free(labels.at);
    return rows;
}

static void draw_totals(struct report *report, const struct timeline *timeline, struct line *line)
{
    int64_t peak = chart_peak(timeline->totals, timeline->count);
    char *scale = xformat("%s in %s ", format_value(peak, timeline->tree->metric->unit).text,
                          format_value(timeline->step, UNIT_NS).text);
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        const char *text = row == CHART_ROWS - 1 ? scale : row ? "" : "0 ";
        line_clear(line);
        line_pad(line, MARGIN - MIN(text_width(str_of(text)), MARGIN));
        line_add(line, TONE_FAINT, str_of(text));
        for (uint32_t column = 0; column < timeline->count; column++)
            line_add(line, TONE_PLAIN,
                     str_of(chart_bar(chart_height(timeline->totals[column], peak, CHART_ROWS) -
                                      8 * row)));
        report_drawing(report, line);
    }
    line_clear(line);
    line_pad(line, MARGIN);
    chart_axis(line, timeline, 1);
    report_drawing(report, line);
    free(scale);
}

static void draw_rows(struct report *report, const struct timeline *timeline,
                      const struct rows *rows, struct line *line)
{
    int64_t peak = chart_peak(rows->values, rows->list.count * timeline->count);
    struct strbuf name = {0};
    line_clear(line);
    line_add(line, TONE_STRONG, str_of(rows->title));
    if (rows->list.count)
        report_drawing(report, line);
    for (size_t i = 0; i < rows->list.count; i++) {
        const struct series *series = &rows->list.at[i];
        const struct frame value = {.name = series->name ? series->name : "(none)",
                                    .module = "",
                                    .file = "",
                                    .kind = FRAME_MARKER};
        strbuf_truncate(&name, 0);
        caption_append(&name, series->frame ? series->frame : &value, MARGIN - SHARE_WIDTH - 1,
                       true);
        line_clear(line);
        line_printf(line, TONE_PLAIN, "%*s %s", SHARE_WIDTH - 1,
                    format_percent(fraction_of(series->total, tree_total(timeline->tree))).text,
                    strbuf_text(&name));
        line_pad(line, MARGIN - MIN(line_width(line), MARGIN));
        chart_sparkline(line, TONE_WARM, rows->values + i * timeline->count, timeline->count, peak,
                        1);
        report_drawing(report, line);
    }
    free(name.at);
}

static void write_for_people(struct report *report, const struct timeline *timeline,
                             const struct rows *rows, const struct phases *phases)
{
    struct line line = {0};
    report_gap(report);
    draw_totals(report, timeline, &line);
    draw_rows(report, timeline, rows, &line);
    report_end_drawing(report);
    line_free(&line);
    if (timeline->early)
        report_sentence(
            report, TONE_FAINT,
            "The first bin includes %s from before the recording began; --from 0 leaves that out.",
            format_value(timeline->early, timeline->tree->metric->unit).text);
    if (rows->list.count < rows->all)
        report_sentence(report, TONE_FAINT, "%zu of %s rows; --limit 0 shows all.",
                        rows->list.count, format_count((int64_t)rows->all).text);
    report_heading(report, phases->list.count > 1 ? "Phases"
                                                  : "One phase: the mix of work does not change");
    for (size_t i = 0; i < phases->list.count; i++) {
        char *text = describe_phase(timeline->tree, phases, &phases->list.at[i]);
        report_item(report, text);
        free(text);
    }
}

struct bin_row {
    int64_t start, total;
    uint32_t leader;
};

static void fill_bin(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct bin_row *bin = item;
    row_value(row, "start", NULL, bin->start, UNIT_NS);
    row_value(row, "total", NULL, bin->total, tree->metric->unit);
    row_text(row, "function", NULL,
             bin->leader == ROOT_FRAME ? NULL : tree_frame(tree, bin->leader)->name);
}

static void put_phases(struct json_writer *json, const struct tree *tree,
                       const struct phases *phases)
{
    json_put_array(json, "phases");
    for (size_t i = 0; i < phases->list.count; i++) {
        const struct phase *phase = &phases->list.at[i];
        char *text = describe_phase(tree, phases, phase);
        json_put_object(json, NULL);
        json_put_integer(json, "from", phase->window.from);
        json_put_integer(json, "until", phase->window.until);
        json_put_integer(json, "total", phase->total);
        json_put_text(json, "function",
                      phase->frame != ROOT_FRAME ? tree_frame(tree, phase->frame)->name : NULL);
        json_put_text(json, "text", text);
        json_end_object(json);
        free(text);
    }
    json_end_array(json);
}

static void put_rows(struct json_writer *json, const struct rows *rows, size_t count)
{
    json_put_array(json, "rows");
    for (size_t i = 0; i < rows->list.count; i++) {
        const struct series *series = &rows->list.at[i];
        char *thread = series->frame && series->frame->kind == FRAME_THREAD
                           ? thread_label(series->frame)
                           : NULL;
        json_put_object(json, NULL);
        json_put_text(json, "name", thread ? thread : series->name);
        json_put_integer(json, "total", series->total);
        json_put_array(json, "values");
        for (size_t column = 0; column < count; column++)
            json_put_integer(json, NULL, rows->values[i * count + column]);
        json_end_array(json);
        json_end_object(json);
        free(thread);
    }
    json_end_array(json);
}

static void write_for_programs(struct report *report, const struct timeline *timeline,
                               const struct rows *rows, const struct phases *phases)
{
    uint32_t *leaders = timeline_leaders(timeline);
    VEC(struct bin_row) bins = {0};
    for (uint32_t i = 0; i < timeline->count; i++)
        VEC_PUSH(bins, (struct bin_row){timeline->start + i * timeline->step, timeline->totals[i],
                                        leaders[i]});
    if (report->json)
        json_put_integer(report->json, "step", timeline->step);
    report_table(report, "bins", TABLE_MAIN, TABLE_OF(bins, fill_bin, timeline->tree));
    if (report->json) {
        put_phases(report->json, timeline->tree, phases);
        put_rows(report->json, rows, timeline->count);
    }
    free(bins.at);
    free(leaders);
}

void report_timeline(struct report *report, const struct tree *tree,
                     const struct timeline_request *request)
{
    bool fitted = report_is_for_people(report) && report->width;
    size_t bins = request->bins ? request->bins
                  : fitted      ? MAX(report->width, MARGIN + FEWEST_BINS) - MARGIN
                                : USUAL_BINS;
    struct timeline *timeline = timeline_new(tree, bins);
    function_list functions = functions_of(tree);
    struct phases phases = phases_of(tree, &functions);
    struct rows rows = request->by_label
                           ? rows_of_values(timeline, request->by_label, request->limit)
                       : request->by_thread ? rows_of_threads(timeline, request->limit)
                                            : rows_of_functions(timeline, &functions, &phases);
    (report_is_for_people(report) ? write_for_people : write_for_programs)(report, timeline, &rows,
                                                                           &phases);
    free(rows.list.at);
    free(rows.values);
    free(phases.list.at);
    free(functions.at);
    timeline_free(timeline);
}
