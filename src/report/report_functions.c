/* The reports by function: top, calls and threads. */
#include "src/report/cost_tables.h"
#include "src/report/on_one_profile.h"

void report_limited(struct report *report, const char *key, enum table_role role,
                    struct table table, size_t limit, const char *what)
{
    size_t all = table.count;
    table.count = limit ? MIN(all, limit) : all;
    report_table(report, key, role, table);
    if (table.count < all)
        report_sentence(report, TONE_FAINT, "%s of %s %s; --limit 0 shows all.",
                        format_count((int64_t)table.count).text, format_count((int64_t)all).text,
                        what);
}

void report_top(struct report *report, const struct tree *tree, const struct top_request *request)
{
    function_list functions = functions_of(tree);
    functions_sort(&functions, tree, request->order, request->limit);
    struct function_columns columns = {.tree = tree,
                                       .by_thread = request->by_thread,
                                       .spread = request->spread || request->order == BY_MAX,
                                       .frame_types = request->frame_types};
    if (report->json)
        json_put_integer(report->json, "function_count", (int64_t)functions.count);
    report_gap(report);
    report_limited(report, "functions", TABLE_MAIN, TABLE_OF(functions, fill_function, &columns),
                   request->limit, "functions");
    if (columns.spread)
        report_sentence(report, TONE_FAINT, "Single calls include their callees. %s within 1%%.",
                        tree->filter.threads || request->by_thread ? "By thread, the figures are"
                                                                   : "Percentiles are");
    free(functions.at);
}

static void put_side(struct report *report, const char *key, const call_rows *rows, int relation,
                     const struct function_columns *columns)
{
    call_rows side = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct call_row *row = &rows->at[relation == CALL_CALLER ? rows->count - 1 - i : i];
        if ((int)row->relation == relation)
            VEC_PUSH(side, *row);
    }
    report_table(report, key, TABLE_MAIN, TABLE_OF(side, fill_call, columns));
    free(side.at);
}

static void write_function_calls(struct report *report, const struct function *function,
                                 const call_rows *rows, const struct function_columns *columns)
{
    if (report->json) {
        json_put_object(report->json, NULL);
        report_json_cells(report, TABLE_OF(((function_list){0}), fill_function, columns), function);
        put_side(report, "callers", rows, CALL_CALLER, columns);
        put_side(report, "callees", rows, CALL_CALLEE, columns);
        json_end_object(report->json);
        return;
    }
    report_gap(report);
    report_table(report, NULL, TABLE_MAIN, TABLE_OF(*rows, fill_call, columns));
    char *spread = describe_spread(columns->tree, function);
    if (spread)
        report_sentence(report, TONE_PLAIN, "Single calls: %s.", spread);
    free(spread);
}

void report_calls(struct report *report, const struct tree *tree, const bool *chosen, size_t limit,
                  bool by_thread)
{
    function_list functions = functions_of(tree);
    size_t matches = 0;
    for (size_t i = 0; i < functions.count; i++)
        if (chosen[functions.at[i].frame])
            functions.at[matches++] = functions.at[i];
    functions.count = matches;
    functions_sort(&functions, tree, BY_TOTAL, limit);
    struct neighbours links = neighbours_of(tree, chosen);
    struct function_columns columns = {.tree = tree, .by_thread = by_thread};
    call_rows rows = {0};
    size_t shown = limit ? MIN(matches, limit) : matches;
    if (report->json) {
        json_put_integer(report->json, "function_count", (int64_t)matches);
        json_put_array(report->json, "functions");
    }
    for (size_t i = 0; i < shown; i++) {
        call_rows_add(&rows, &links, &functions.at[i]);
        if (report->style != STYLE_CSV) {
            write_function_calls(report, &functions.at[i], &rows, &columns);
            rows.count = 0;
        }
    }
    if (report->json)
        json_end_array(report->json);
    if (report->style == STYLE_CSV)
        report_table(report, NULL, TABLE_MAIN, TABLE_OF(rows, fill_call, &columns));
    if (shown < matches) {
        report_gap(report);
        report_sentence(report, TONE_FAINT, "%zu of %s matching functions; --limit 0 shows all.",
                        shown, format_count((int64_t)matches).text);
    }
    free(rows.at);
    neighbours_free(&links);
    free(functions.at);
}

void report_threads(struct report *report, const struct tree *tree, size_t limit)
{
    thread_list threads = threads_of(tree);
    imbalance_list imbalance = imbalance_of(tree, &threads);
    report_gap(report);
    if (!threads.count)
        report_sentence(report, TONE_PLAIN, "%s", describe_no_threads(tree));
    if (threads.count || !report_is_for_people(report))
        report_limited(report, "threads", TABLE_MAIN, TABLE_OF(threads, fill_thread, tree),
                       report_is_for_people(report) ? limit : 0, "threads");
    if (threads.count > 1 && !imbalance.count) {
        report_gap(report);
        report_sentence(report, TONE_FAINT,
                        "No two threads are named alike, so none is measured against peers.");
    }
    if (imbalance.count || report->json) {
        report_heading(report,
                       "Imbalance of self cost, among threads whose names differ only in digits");
        report_limited(report, "functions", TABLE_EXTRA, TABLE_OF(imbalance, fill_imbalance, tree),
                       limit, "functions");
    }
    free(imbalance.at);
    free(threads.at);
}
