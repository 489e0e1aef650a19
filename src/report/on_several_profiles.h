/* on_several_profiles.h - the reports on more than one profile: diff, check and history. */
#pragma once

#include "src/analysis/budget.h"
#include "src/analysis/gate.h"
#include "src/analysis/history.h"
#include "src/report/cost_tables.h"
#include "src/report/header.h"

/* Of struct change, with struct function_columns for the pairing's tree. */
void fill_change(const void *context, const void *item, struct row *row);
bool changes_have_calls(const struct diff *diff);
/* "time 1.2 s -> 1.5 s: +300 ms (+25.0%)". The caller frees it. */
char *describe_total_change(const struct diff *diff);
/* The change in total, and the paths that explain it. */
void report_verdict(struct report *report, const struct diff *diff);
/* Likewise, without the sentence on the total. */
void report_causes(struct report *report, const struct diff *diff);
void report_changes(struct report *report, const struct diff *diff, size_t limit, bool by_thread);
/* Likewise, by the change in total cost. */
void report_total_changes(struct report *report, const struct diff *diff, size_t limit,
                          bool by_thread);

void json_put_run_counts(struct json_writer *json, const struct diff *diff);
/* `gate` is NULL for two plain inputs, which get no verdict. */
void report_gate(struct report *report, const struct diff *diff, const struct gate *gate);
/* "regressed. Cost grew ...", with no last stop. The caller frees it. */
char *describe_ruling(const struct gate *gate);
/* " (+6.1% to +18.3%)" of `whole`, or as costs if that is 0. Nothing if the ends are one. */
void append_interval(struct strbuf *text, struct interval interval, double whole, enum unit unit);

void report_budget(struct report *report, const struct tree *tree, const verdict_list *verdicts);
void report_history(struct report *report, const struct history *history,
                    const struct metric *metric, size_t limit);
