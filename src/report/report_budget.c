#include <math.h>

#include "src/report/on_several_profiles.h"

static void add_amount(struct row *row, const char *key, const struct verdict_row *verdict,
                       long double amount)
{
    struct cell *cell = row_value(row, key, key, (int64_t)fminl(amount, INT64_MAX), verdict->unit);
    if (verdict->unit != UNIT_COUNT || amount != floorl(amount)) {
        cell->type = CELL_MEAN;
        cell->real = (double)amount;
    }
}

static bool is_guessed(const struct tree *tree, const struct verdict_row *verdict)
{
    enum measure measure = verdict->rule->measure;
    if (measure == MEASURE_SELF)
        return self_is_guessed(tree, verdict->flags);
    return measure != MEASURE_CALLS && verdict->flags & NODE_ESTIMATED;
}

static bool look_alike(const struct verdict_row *verdict)
{
    return strcmp(format_mean((double)verdict->measured, verdict->unit).text,
                  format_mean((double)verdict->limit, verdict->unit).text) == 0;
}

/* The caller frees it. NULL if there are none. */
static char *name_skipped(const struct tree *tree, const struct verdict_row *verdict)
{
    struct strbuf names = {0};
    for (size_t i = 0; i < MIN(verdict->skipped, SKIPPED_NAMED); i++)
        strbuf_printf(&names, "%s%s", i ? ", " : "",
                      tree_frame(tree, verdict->skipped_frames[i])->name);
    if (verdict->skipped > SKIPPED_NAMED)
        strbuf_printf(&names, " and %zu more", verdict->skipped - SKIPPED_NAMED);
    return names.at;
}

static void fill_verdict(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct verdict_row *verdict = item;
    const struct budget_rule *rule = verdict->rule;
    row_text(row, NULL, "result",
             verdict->broken     ? "FAIL"
             : verdict->is_noise ? "noise"
                                 : "ok")
        ->tone = verdict->broken     ? TONE_HOT
                 : verdict->is_noise ? TONE_DOUBT
                                     : TONE_COOL;
    row_text(row, "rule", "rule", rule ? rule->text : NULL);
    row_value(row, "line", NULL, rule ? (int64_t)rule->line : 0, UNIT_COUNT);
    row_flag(row, "ok", !verdict->broken);
    add_amount(row, "measured", verdict, verdict->measured);
    VEC_LAST(row->cells).guessed = rule && is_guessed(tree, verdict);
    add_amount(row, "limit", verdict, verdict->limit);
    row_function(row, tree, "function", verdict->frame, verdict->flags);
    row_value(row, "matches", NULL, (int64_t)verdict->matches, UNIT_COUNT);
    row_thread(row, "thread", NULL, tree, tree_frame(tree, verdict->frame)->thread);
    if (VEC_LAST(row->cells).known) {
        strbuf_puts(&row->suffix, " on ");
        text_append_visible(&row->suffix, str_of(VEC_LAST(row->cells).text));
    }
    row_flag(row, "noise", verdict->is_noise);
    row_value(row, "skipped", NULL, (int64_t)verdict->skipped, UNIT_COUNT);
    row_text(row, "skipped_names", NULL,
             verdict->skipped ? row_own(row, name_skipped(tree, verdict)) : NULL);
    if (verdict->broken && look_alike(verdict))
        strbuf_printf(
            &row->suffix, " (%s over)",
            format_mean((double)(verdict->measured - verdict->limit), verdict->unit).text);
    if (!verdict->broken && verdict->matches > 1)
        strbuf_printf(&row->suffix, " (nearest of %zu)", verdict->matches);
}

void report_budget(struct report *report, const struct tree *tree, const verdict_list *verdicts)
{
    size_t rules = 0, broken = 0, doubtful = 0;
    for (size_t i = 0; i < verdicts->count; i++) {
        bool first = !i || verdicts->at[i].rule != verdicts->at[i - 1].rule;
        rules += first;
        broken += first && verdicts->at[i].broken;
        doubtful += verdicts->at[i].is_noise;
    }
    if (report->json)
        json_put_bool(report->json, "ok", !broken);
    report_gap(report);
    struct table table = TABLE_OF(*verdicts, fill_verdict, tree);
    table.verbatim = true; /* a rule that is cut short reads as another rule */
    report_table(report, "rules", TABLE_MAIN, table);
    report_gap(report);
    report_sentence(report, TONE_STRONG, "%zu of %zu rule%s %s.", broken ? broken : rules, rules,
                    rules == 1 ? "" : "s", broken ? "broken" : "kept");
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict_row *verdict = &verdicts->at[i];
        char *names = i && verdict->rule == verdict[-1].rule ? NULL : name_skipped(tree, verdict);
        if (names)
            report_sentence(report, TONE_DOUBT,
                            "The rule in line %llu skips matches that lack its figure: %s.",
                            (unsigned long long)verdict->rule->line, names);
        free(names);
    }
    if (doubtful)
        report_sentence(report, TONE_DOUBT,
                        "Growth marked noise is over its limit, but these runs do not tell it from "
                        "the machine's noise. More runs would settle it.");
}
