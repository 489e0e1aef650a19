#include "src/report/caption.h"
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"

static void add_sides(struct row *row, const char *const keys[SIDE_COUNT], int64_t before,
                      int64_t after, enum unit unit)
{
    row_value(row, keys[BEFORE], NULL, before, unit);
    row_value(row, keys[AFTER], NULL, after, unit);
}

/* Two cells in one column for people: "100 → 200", or one value if they read the same. */
static struct cell *join_last_two(struct row *row, const char *title)
{
    struct strbuf before = {0}, after = {0};
    cell_format(&row->cells.at[row->cells.count - 2], &before);
    cell_format(&VEC_LAST(row->cells), &after);
    if (!str_equal(strbuf_str(&before), strbuf_str(&after)))
        strbuf_printf(&before, "%s%s", text_glyph(" → ", " > "), strbuf_text(&after));
    free(after.at);
    struct cell *cell = row_text(row, NULL, title, row_own(row, strbuf_take(&before)));
    cell->is_figure = true;
    return cell;
}

static int64_t change_in_total(const struct change *change)
{
    int64_t before = change->costs[BEFORE].total, after = change->costs[AFTER].total;
    return before == UNKNOWN || after == UNKNOWN ? UNKNOWN : after - before;
}

void fill_change(const void *context, const void *item, struct row *row)
{
    const struct function_columns *columns = context;
    const struct change *change = item;
    const struct tree *tree = columns->tree;
    const struct cost *before = &change->costs[BEFORE], *after = &change->costs[AFTER];
    const struct cost *sums = change->sums;
    enum unit unit = tree->metric->unit;
    bool guessed = change->flags & NODE_SELF_GUESSED, real = change->cause > CAUSE_NOISE;
    row_function(row, tree, columns->title ? columns->title : "function", change->frame,
                 change->flags);
    if (columns->totals) {
        bool estimated = change->flags & NODE_ESTIMATED;
        row_value(row, NULL, "before", before->total, unit)->guessed = estimated;
        row_value(row, NULL, "after", after->total, unit)->guessed = estimated;
        row_change(row, NULL, "change", change_in_total(change), unit)->guessed = estimated;
    }
    row_value(row, "before", columns->totals ? NULL : "before", before->self, unit)->guessed =
        guessed;
    row_value(row, "after", columns->totals ? NULL : "after", after->self, unit)->guessed = guessed;
    struct cell *amount =
        row_change(row, "change", columns->totals ? "self change" : "change", change->amount, unit);
    amount->tone = real ? amount->tone : TONE_FAINT;
    row_ratio(row, before->self, after->self)->spare = 3;
    if (columns->totals)
        VEC_LAST(row->cells).title = NULL;
    row_text(row, "cause", columns->totals ? "self cause" : "cause", cause_name(change->cause))
        ->tone = real ? TONE_PLAIN : TONE_FAINT;
    add_sides(row, (const char *[]){"calls_after", "calls_before"}, before->calls, after->calls,
              UNIT_COUNT);
    join_last_two(row, columns->calls ? "calls" : NULL)->spare = 1;
    row_per_call(row, "per_call_before", NULL, sums[BEFORE].self, sums[BEFORE].calls, unit);
    row_per_call(row, "per_call_after", NULL, sums[AFTER].self, sums[AFTER].calls, unit);
    join_last_two(row, columns->calls ? "self/call" : NULL)->spare = 2;
    row_change(row, "change_from_calls", columns->calls ? "by calls" : NULL, change->from_calls,
               unit)
        ->spare = 4;
    row_change(row, "change_from_per_call", columns->calls ? "by per-call" : NULL,
               change->from_per_call, unit)
        ->spare = 5;
    add_sides(row, (const char *[]){"total_after", "total_before"}, before->total, after->total,
              unit);
    if (columns->by_thread)
        row_thread(row, "thread", "thread", tree, tree_frame(tree, change->frame)->thread);
    row_marks(row, change->flags);
}

char *describe_total_change(const struct diff *diff)
{
    const struct metric *metric = diff->pairing.tree->metric;
    int64_t change = diff_total_change(diff), before = diff->totals[BEFORE];
    struct strbuf text = {0};
    if (diff->scale != 1)
        return xformat("%s by share: costs before are multiplied by %.4Lg", metric->name,
                       diff->scale);
    strbuf_printf(&text, "%s %s %s %s: ", metric->name, format_value(before, metric->unit).text,
                  text_glyph("→", "->"), format_value(diff->totals[AFTER], metric->unit).text);
    strbuf_puts(&text, change ? format_change(change, metric->unit).text : "no change");
    if (change && before)
        strbuf_printf(&text, " (%+.1f%%)", 100 * fraction_of(change, before));
    strbuf_puts(&text, diff->total_is_noise ? ", within noise" : "");
    return strbuf_take(&text);
}

static void write_path(struct report *report, const struct tree *tree,
                       const struct changed_path *path)
{
    enum { CALLERS_SHOWN = 3 };
    char *name = caption_brief(tree_frame(tree, tree->nodes.frame[path->node]));
    char *callers = caption_callers(tree, path->node, CALLERS_SHOWN);
    char *text =
        xformat("%s in %s%s", format_change(path->amount, tree->metric->unit).text, name, callers);
    report_item(report, text);
    free(text);
    free(callers);
    free(name);
}

static void put_verdict(struct json_writer *json, const struct diff *diff)
{
    json_put_integer(json, "before", diff->totals[BEFORE]);
    json_put_integer(json, "after", diff->totals[AFTER]);
    json_put_integer(json, "change", diff_total_change(diff));
    json_put_bool(json, "noise", diff->total_is_noise);
    json_put_real(json, "scale", (double)diff->scale);
    json_put_array(json, "paths");
    for (size_t i = 0; i < diff->paths.count; i++) {
        json_put_object(json, NULL);
        json_put_path(json, diff->pairing.tree, diff->paths.at[i].node);
        json_put_integer(json, "change", diff->paths.at[i].amount);
        json_end_object(json);
    }
    json_end_array(json);
}

/* The table may have no room for the two parts of a change, so the largest is spelled out. */
static void write_largest(struct report *report, const struct diff *diff)
{
    const struct tree *tree = diff->pairing.tree;
    const struct change *change = diff->changes.at, *end = change + diff->changes.count;
    while (change < end && (change->cause <= CAUSE_NOISE || !change->amount))
        change++;
    if (change == end) {
        report_sentence(report, TONE_PLAIN, "No function's self cost changed beyond noise.");
    } else if (change->from_calls != UNKNOWN) {
        char *name = caption_brief(tree_frame(tree, change->frame));
        enum unit unit = tree->metric->unit;
        report_sentence(
            report, TONE_PLAIN,
            "%s changed most, %s: %s from the number of calls, %s from the cost of each.", name,
            format_change(change->amount, unit).text, format_change(change->from_calls, unit).text,
            format_change(change->from_per_call, unit).text);
        free(name);
    }
}

void report_verdict(struct report *report, const struct diff *diff)
{
    char *total = describe_total_change(diff);
    report_gap(report);
    report_sentence(report, TONE_STRONG, "%s", total);
    free(total);
    report_causes(report, diff);
}

void report_causes(struct report *report, const struct diff *diff)
{
    const struct tree *tree = diff->pairing.tree;
    if (report->json)
        put_verdict(report->json, diff);
    for (size_t i = 0; i < diff->paths.count; i++)
        write_path(report, tree, &diff->paths.at[i]);
    write_largest(report, diff);
    for (size_t i = 0; i < tree->profile->notes.count; i++)
        report_sentence(report, TONE_FAINT, "%s", tree->profile->notes.at[i]);
}

bool changes_have_calls(const struct diff *diff)
{
    for (size_t i = 0; i < diff->changes.count; i++)
        if (diff->changes.at[i].costs[AFTER].calls > 0 ||
            diff->changes.at[i].costs[BEFORE].calls > 0)
            return true;
    return false;
}

void report_changes(struct report *report, const struct diff *diff, size_t limit, bool by_thread)
{
    struct function_columns columns = {
        .tree = diff->pairing.tree, .by_thread = by_thread, .calls = changes_have_calls(diff)};
    report_heading(report, "Self cost by function, largest change first");
    report_limited(report, "functions", TABLE_MAIN, TABLE_OF(diff->changes, fill_change, &columns),
                   limit, "functions");
}

/* Ties keep the order by self. */
static int compare_totals(const void *left, const void *right, void *changes)
{
    const struct change *a = (const struct change *)changes + *(const size_t *)left,
                        *b = (const struct change *)changes + *(const size_t *)right;
    int64_t of_a = change_in_total(a), of_b = change_in_total(b);
    int sign = COMPARE(of_b == UNKNOWN ? -1 : llabs(of_b), of_a == UNKNOWN ? -1 : llabs(of_a));
    return sign ? sign : COMPARE(a, b);
}

void report_total_changes(struct report *report, const struct diff *diff, size_t limit,
                          bool by_thread)
{
    struct function_columns columns = {
        .tree = diff->pairing.tree, .by_thread = by_thread, .totals = true};
    size_t *order = xmalloc(diff->changes.count, sizeof *order);
    VEC(struct change) sorted = {0};
    for (size_t i = 0; i < diff->changes.count; i++)
        order[i] = i;
    qsort_r(order, diff->changes.count, sizeof *order, compare_totals, diff->changes.at);
    for (size_t i = 0; i < diff->changes.count; i++)
        VEC_PUSH(sorted, diff->changes.at[order[i]]);
    report_heading(report, "Total cost by function, largest change first");
    report_limited(report, "functions", TABLE_MAIN, TABLE_OF(sorted, fill_change, &columns), limit,
                   "functions");
    free(sorted.at);
    free(order);
}
