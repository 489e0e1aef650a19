#include <math.h>

#include "src/report/chart.h"
#include "src/report/on_several_profiles.h"

struct history_row {
    const struct history_series *series;
    const struct history_run *run;
    size_t index;
};

struct history_columns {
    const struct metric *metric;
    bool calls;
};

static void fill_history_row(const void *context, const void *item, struct row *row)
{
    const struct history_columns *columns = context;
    const struct metric *metric = columns->metric;
    const struct history_row *at = item;
    static const struct history_run no_run;
    const struct history_run *run = at->run ? at->run : &no_run;
    struct history_point point =
        at->series ? at->series->points.at[at->index] : (struct history_point){0};
    bool largest = at->series && at->index && at->series->largest_step == at->index;
    row_text(row, "function", NULL, at->series ? at->series->name : NULL);
    row_text(row, "profile", "profile", run->name);
    row_value(row, "self", "self", point.cost.self, metric->unit)->guessed =
        point.flags & NODE_SELF_GUESSED;
    row_value(row, "total", "total", point.cost.total, metric->unit)->guessed =
        point.flags & NODE_ESTIMATED;
    row_value(row, "profile_total", NULL, run->total, metric->unit);
    row_percent(row, "share", history_value(&point), run->total)->spare = 3;
    row_value(row, "calls", columns->calls ? "calls" : NULL, point.cost.calls, UNIT_COUNT)->spare =
        1;
    row_per_call(row, "per_call", columns->calls ? "per call" : NULL, point.cost.total,
                 point.cost.calls, metric->unit)
        ->spare = 2;
    row_change(row, "change", "change", at->series ? history_step(at->series, at->index) : 0,
               metric->unit);
    row_flag(row, "largest_step", largest);
    row_text(row, NULL, "", largest ? text_glyph("← largest step", "< largest step") : "")->tone =
        TONE_STRONG;
    row_pairs(row, "tags", "tags", &run->tags);
}

/* Bars rise from 0, so that a small change looks small. */
static char *sparkline(const struct history_series *series)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < series->points.count; i++) {
        int64_t value = history_value(&series->points.at[i]);
        size_t level = value == UNKNOWN ? 0 : (size_t)(fraction_of(value, series->peak) * 7 + 0.5);
        strbuf_puts(&text, value == UNKNOWN ? "?" : chart_bar((int)level + 1));
    }
    return strbuf_take(&text);
}

static void write_shift(struct report *report, const struct history *history,
                        const struct history_series *series, enum unit unit)
{
    if (!series->shift_run) {
        if (report->json)
            json_put_text(report->json, "shift", NULL);
        if (history->is_tested)
            report_sentence(report, TONE_PLAIN,
                            "No step stands out from the noise between these runs.");
        return;
    }
    const struct effect *effect = &series->shift.effect;
    struct interval interval = effect_interval(effect, series->shift.risk);
    const char *profile = history->runs.at[series->shift_run].name;
    if (report->json) {
        json_put_object(report->json, "shift");
        json_put_text(report->json, "profile", profile);
        json_put_real(report->json, "change", round(interval.change));
        json_put_real(report->json, "low", floor(interval.low));
        json_put_real(report->json, "high", ceil(interval.high));
        json_put_bool(report->json, "against_rest", effect->scale == SCALE_OF_REST);
        json_end_object(report->json);
    }
    struct strbuf range = {0};
    append_interval(&range, interval, 0, unit);
    report_sentence(
        report, TONE_STRONG,
        "Its clearest change beyond noise is at %s: %s%s%s %s, from %zu run%s before and %zu "
        "after.",
        profile, interval.change > 0 ? "+" : "", format_mean(interval.change, unit).text,
        strbuf_text(&range), effect->scale == SCALE_OF_REST ? "against the rest" : "as measured",
        effect->counts[BEFORE], effect->counts[BEFORE] == 1 ? "" : "s", effect->counts[AFTER]);
    free(range.at);
}

static void write_series(struct report *report, const struct history *history, enum unit unit,
                         const struct history_series *series, const struct table table)
{
    char *bars = sparkline(series);
    if (report->json) {
        json_put_object(report->json, NULL);
        json_put_text(report->json, "name", series->name);
    }
    report_heading(report, "%s  %s", series->name, bars);
    report_table(report, "profiles", TABLE_EXTRA, table);
    write_shift(report, history, series, unit);
    if (report->json)
        json_end_object(report->json);
    free(bars);
}

void report_history(struct report *report, const struct history *history,
                    const struct metric *metric, size_t limit)
{
    size_t shown = limit ? MIN(limit, history->series.count) : history->series.count, lacking = 0;
    VEC(struct history_row) rows = {0};
    struct history_columns columns = {metric, false};
    for (size_t run = 0; run < history->runs.count; run++) {
        lacking += history->runs.at[run].total == UNKNOWN;
        columns.calls |= history->runs.at[run].has_calls;
    }
    if (report->json) {
        json_put_text(report->json, "metric", metric->name);
        json_put_text(report->json, "unit", unit_name(metric->unit));
        json_put_array(report->json, "functions");
    }
    for (size_t i = 0; i < shown; i++) {
        rows.count = report->style == STYLE_CSV ? rows.count : 0;
        for (size_t run = 0; run < history->runs.count; run++)
            VEC_PUSH(rows,
                     (struct history_row){&history->series.at[i], &history->runs.at[run], run});
        write_series(report, history, metric->unit, &history->series.at[i],
                     TABLE_OF(rows, fill_history_row, &columns));
    }
    if (report->json)
        json_end_array(report->json);
    if (report->style == STYLE_CSV)
        report_table(report, NULL, TABLE_MAIN, TABLE_OF(rows, fill_history_row, &columns));
    if (lacking)
        report_sentence(report, TONE_FAINT, "%zu of the profiles have no metric '%s' in %s.",
                        lacking, metric->name, unit_name(metric->unit));
    if (shown < history->series.count)
        report_sentence(report, TONE_FAINT, "%zu of %zu matching functions; --limit 0 shows all.",
                        shown, history->series.count);
    free(rows.at);
}
