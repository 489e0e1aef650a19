#include "src/report/cost_tables.h"
#include "src/report/on_pieces.h"

static void fill_single_call(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct single_call *call = item;
    row_function(row, tree, "function", call->frame, 0);
    row_value(row, "duration", "duration", call->duration, UNIT_NS);
    row_value(row, "start", NULL, call->start, UNIT_NS);
    row_text(row, NULL, "start", row_own(row, xstrdup(format_exact_time(call->start).text)))
        ->is_figure = true;
    row_thread(row, "thread", "thread", tree, call->thread);
}

void report_slowest(struct report *report, const struct tree *tree, const struct slowest *slowest,
                    size_t limit)
{
    const struct single_call *calls = slowest->calls.at;
    size_t count = slowest->calls.count, shown = limit ? MIN(limit, count) : count;
    bool of_waits = tree->metric->pieces.of_waits;
    bool complete = slowest->floor == UNKNOWN ||
                    (shown && shown == limit && calls[shown - 1].duration >= slowest->floor);
    if (report->json)
        json_put_integer(report->json, "missing_up_to", complete ? UNKNOWN : slowest->floor);
    report_gap(report);
    report_limited(report, "calls", TABLE_MAIN, TABLE_OF(slowest->calls, fill_single_call, tree),
                   limit,
                   slowest->floor != UNKNOWN ? "that were kept"
                   : of_waits                ? "waits"
                                             : "calls");
    if (!complete)
        report_sentence(
            report, TONE_DOUBT,
            "Only the %d longest of each %s are kept, so those of up to %s may be missing. A file "
            "that is read with --from and --until keeps those of the window.",
            SLOW_CALLS_EACH, of_waits ? "stack" : "function",
            format_value(slowest->floor, UNIT_NS).text);
    if (count && calls->duration && calls->start >= 0)
        report_sentence(report, TONE_FAINT, "To see into the first: --from %s --until %s",
                        format_exact_time(calls->start).text,
                        format_exact_time(calls->start + calls->duration).text);
}
