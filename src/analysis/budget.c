#include "src/analysis/budget.h"

#include <math.h>

#include "src/analysis/growth.h"

static const char *const measure_names[] = {"self", "total", "calls", "per-call"};

static bool read_limit(struct budget_rule *rule, struct str limit, struct diag *diag)
{
    enum { PERCENT_DECIMALS = 6 };
    struct str number = limit;
    int64_t value = 0;
    rule->over_baseline = str_skip(&number, STR("+"));
    rule->is_percent = str_ends(number, STR("%"));
    bool sound = rule->is_percent
                     ? str_to_scaled(str_trim((struct str){number.ptr, number.len - 1}),
                                     PERCENT_DECIMALS, &value)
                     : quantity_parse(number, &rule->unit, &value);
    if (!sound || value < 0)
        return diag_fail(
            diag, "expected a limit such as 700ms, 1.5s, 20%%, 1000, 2MB or +5%%, found '%.*s'",
            STR_SHOWN(limit));
    rule->amount = rule->is_percent ? value / 1e6L : value;
    if (!rule->is_percent && rule->unit == UNIT_COUNT &&
        scale_number(str_trim(number), 1000000, &value))
        rule->amount = value / 1e6L; /* a count per call may well be 2.5 */
    if (rule->measure == MEASURE_CALLS && rule->is_percent && !rule->over_baseline)
        return diag_fail(
            diag, "calls are no share of the profile; give a number, or +%.*s over a baseline",
            STR_SHOWN(limit));
    return true;
}

/* Finds the last " MEASURE <=" before any comment; the pattern itself may hold spaces and '#'. */
static bool split_rule(struct str line, struct str *pattern, enum measure *measure,
                       struct str *limit)
{
    for (const char *sign = line.ptr;
         (sign = str_find(str_between(sign, line.ptr + line.len), STR("<="))); sign += 2) {
        struct str left = str_trim(str_between(line.ptr, sign)),
                   right = str_between(sign + 2, line.ptr + line.len);
        size_t start = left.len;
        while (start && !is_blank(left.ptr[start - 1]))
            start--;
        struct str word = str_after(left, start);
        for (*measure = 0; start && *measure < COUNT_OF(measure_names); ++*measure) {
            if (str_is_folded(word, measure_names[*measure]) ||
                (*measure == MEASURE_PER_CALL && str_is_folded(word, "per_call"))) {
                *pattern = str_trim((struct str){left.ptr, start});
                *limit = str_trim(str_cut(&right, '#'));
                return true;
            }
        }
    }
    return false;
}

bool budget_add_line(struct budget *budget, struct str line, struct diag *diag)
{
    struct budget_rule rule = {.line = diag->line};
    struct str pattern, limit;
    line = str_trim(line);
    if (!line.len || line.ptr[0] == '#')
        return true;
    if (!split_rule(line, &pattern, &rule.measure, &limit))
        return diag_fail(diag, "expected 'REGEX self|total|calls|per-call <= LIMIT', found '%.*s'",
                         STR_SHOWN(line));
    char *text = str_dup(pattern);
    if (read_limit(&rule, limit, diag) &&
        (rule.pattern = pattern_compile(text, PATTERN_PLAIN, diag))) {
        rule.text = xformat("%s %s <= %.*s", text, measure_names[rule.measure], STR_SHOWN(limit));
        VEC_PUSH(budget->rules, rule);
    }
    free(text);
    return !diag->failed;
}

void budget_free(struct budget *budget)
{
    for (size_t i = 0; i < budget->rules.count; i++) {
        free(budget->rules.at[i].text);
        pattern_free(budget->rules.at[i].pattern);
    }
    free(budget->rules.at);
}

/* NaN if the profile does not give it. A function that did not run costs nothing. */
static long double measure_of(const struct change *function, enum side side, enum measure measure)
{
    const struct cost *cost = &function->sums[side];
    const int64_t values[] = {cost->self, cost->total, cost->calls, cost->total};
    if (!function->present[side])
        return 0;
    if (values[measure] == UNKNOWN || (measure == MEASURE_PER_CALL && cost->calls == UNKNOWN))
        return NAN;
    return measure == MEASURE_PER_CALL ? (long double)cost->total / cost->calls
                                       : (long double)values[measure] / function->runs[side];
}

static long double limit_for(const struct budget_rule *rule, const struct change *function,
                             int64_t whole)
{
    if (!rule->over_baseline)
        return rule->is_percent ? whole * rule->amount / 100 : rule->amount;
    long double before = measure_of(function, BEFORE, rule->measure);
    return before + (rule->is_percent ? before * rule->amount / 100 : rule->amount);
}

static int compare_verdicts(const void *left, const void *right, void *frame_table)
{
    const struct verdict_row *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->broken, a->broken);
    sign = sign ? sign : COMPARE(b->measured - b->limit, a->measured - a->limit);
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

static bool rule_applies(const struct budget_rule *rule, const struct tree *tree, enum unit unit,
                         struct diag *diag)
{
    static const char *const kinds[] = {[UNIT_COUNT] = "a plain number",
                                        [UNIT_NS] = "a time, such as 700ms",
                                        [UNIT_BYTES] = "a size, such as 2MB",
                                        [UNIT_SHARE] = "a percent"};
    bool bare_bytes = unit == UNIT_BYTES && rule->unit == UNIT_COUNT;
    if (rule->over_baseline && !tree->baseline.total)
        return diag_fail(diag, "a limit with + needs --baseline");
    if (!rule->is_percent && rule->unit != unit && rule->amount != 0 && !bare_bytes)
        return diag_fail(diag, "the limit must be %s, for the %s of '%s'", kinds[unit],
                         measure_names[rule->measure], tree->metric->name);
    return true;
}

/* What tells growth from noise, where there are several runs. */
struct spread_of_runs {
    const struct pairing *pairing;
    struct cost *costs; /* see costs_by_run; NULL with one run a side */
    double *grains;
    bool steady;
    double risk; /* for each rule */
};

static struct spread_of_runs spread_of_runs(const struct budget *budget, const struct diff *diff)
{
    if (!diff || !pairing_has_several_runs(&diff->pairing))
        return (struct spread_of_runs){0};
    size_t rules = 0;
    for (size_t i = 0; i < budget->rules.count; i++)
        rules += budget->rules.at[i].over_baseline;
    return (struct spread_of_runs){&diff->pairing, costs_by_run(&diff->pairing),
                                   grains_by_run(&diff->pairing), runs_are_steady(diff),
                                   RISK_OF_ANY / (double)MAX(rules, 1)};
}

/* Cost per call is tried as the cost that each run would have with the earlier runs' calls. */
static bool is_noise(const struct spread_of_runs *runs, const struct verdict_row *row,
                     size_t matches)
{
    const struct pairing *pairing = runs->pairing;
    const struct cost *costs = runs->costs + row->frame * pairing->count;
    enum measure measure = row->rule->measure;
    struct reading *readings = xmalloc(pairing->count, sizeof *readings);
    double calls = 0;
    for (size_t i = pairing->counts[AFTER]; i < pairing->count; i++)
        calls += (double)costs[i].calls / (double)pairing->counts[BEFORE];
    calls = measure == MEASURE_PER_CALL && calls > 0 ? calls : 1;
    for (size_t i = 0; i < pairing->count; i++) {
        const int64_t values[] = {costs[i].self, costs[i].total, costs[i].calls, costs[i].total};
        double part = (double)values[measure];
        readings[i] = (struct reading){
            measure == MEASURE_PER_CALL ? calls * fraction_of(costs[i].total, costs[i].calls)
                                        : part,
            fmax((double)tree_total(pairing->runs[i].tree) - part, 0), runs->grains[i]};
    }
    struct growth growth =
        growth_of(readings, pairing->counts, runs->steady || measure == MEASURE_CALLS,
                  runs->risk / (double)matches, (double)row->allowed * calls);
    free(readings);
    return !growth.is_real;
}

static void check_rule(verdict_list *verdicts, const struct budget_rule *rule,
                       const struct tree *tree, const struct change *functions, size_t count,
                       const struct spread_of_runs *runs, struct diag *diag)
{
    enum unit unit = rule->measure == MEASURE_CALLS ? UNIT_COUNT : tree->metric->unit;
    size_t first = verdicts->count, matched = 0, broken = 0, skipped = 0;
    uint32_t skipped_frames[SKIPPED_NAMED] = {0};
    if (!rule_applies(rule, tree, unit, diag))
        return;
    for (const struct change *function = functions; function < functions + count && !diag->failed;
         function++) {
        if (!pattern_match(rule->pattern, str_of(tree_frame(tree, function->frame)->name), diag))
            continue;
        matched++;
        struct verdict_row row = {rule,
                                  function->frame,
                                  function->flags,
                                  unit,
                                  measure_of(function, AFTER, rule->measure),
                                  limit_for(rule, function, tree_total(tree)),
                                  .matches = 0};
        row.allowed =
            rule->over_baseline ? row.limit - measure_of(function, BEFORE, rule->measure) : 0;
        row.broken = row.measured > row.limit * (1 + 1e-17L); /* a percent is not exact in binary */
        broken += row.broken;
        if (!isnan(row.measured) && !isnan(row.limit))
            VEC_PUSH(*verdicts, row);
        else if (skipped++ < SKIPPED_NAMED)
            skipped_frames[skipped - 1] = function->frame;
    }
    size_t measured = verdicts->count - first;
    if (!matched || !measured) {
        if (matched)
            diag_fail(diag, "'%s' cannot be checked: the profile gives no %s", rule->text,
                      rule->measure == MEASURE_TOTAL ? "totals" : "call counts or no totals");
        else
            diag_fail(diag, "'%s' matches no function", rule->text);
        return;
    }
    for (size_t i = first; runs->costs && rule->over_baseline && i < verdicts->count; i++) {
        struct verdict_row *row = &verdicts->at[i];
        row->is_noise = row->broken && is_noise(runs, row, measured);
        row->broken &= !row->is_noise;
        broken -= row->is_noise;
    }
    qsort_r(verdicts->at + first, measured, sizeof *verdicts->at, compare_verdicts,
            tree_frames(tree));
    verdicts->count = first + MAX(broken, 1);
    for (size_t i = first; i < verdicts->count; i++) {
        verdicts->at[i].matches = measured;
        verdicts->at[i].skipped = skipped;
        memcpy(verdicts->at[i].skipped_frames, skipped_frames, sizeof skipped_frames);
    }
}

verdict_list budget_check(const struct budget *budget, const struct tree *tree,
                          const struct diff *diff, struct diag *diag)
{
    VEC(struct change) alone = {0};
    function_list functions = diff ? (function_list){0} : functions_of(tree);
    VEC_RESERVE(alone, 1);
    for (size_t i = 0; i < functions.count; i++)
        VEC_PUSH(alone, (struct change){.frame = functions.at[i].frame,
                                        .flags = functions.at[i].flags,
                                        .sums[AFTER] = functions.at[i].cost,
                                        .runs[AFTER] = 1,
                                        .present[AFTER] = true});
    verdict_list verdicts = {0};
    struct spread_of_runs runs = spread_of_runs(budget, diff);
    for (size_t i = 0; i < budget->rules.count && !diag->failed; i++) {
        diag->line = budget->rules.at[i].line;
        check_rule(&verdicts, &budget->rules.at[i], tree, diff ? diff->changes.at : alone.at,
                   diff ? diff->changes.count : alone.count, &runs, diag);
    }
    free(runs.costs);
    free(runs.grains);
    free(alone.at);
    free(functions.at);
    return verdicts;
}
