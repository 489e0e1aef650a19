#include "src/analysis/budget.h"

#include <math.h>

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
    const struct cost *cost = &function->costs[side];
    const int64_t values[] = {cost->self, cost->total, cost->calls, cost->total};
    if (!function->present[side])
        return 0;
    if (values[measure] == UNKNOWN || (measure == MEASURE_PER_CALL && cost->calls == UNKNOWN))
        return NAN;
    return measure == MEASURE_PER_CALL ? (long double)cost->total / cost->calls : values[measure];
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
    int sign = COMPARE(b->measured - b->limit, a->measured - a->limit);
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

static void check_rule(verdict_list *verdicts, const struct budget_rule *rule,
                       const struct tree *tree, const struct change *functions, size_t count,
                       struct diag *diag)
{
    enum unit unit = rule->measure == MEASURE_CALLS ? UNIT_COUNT : tree->metric->unit;
    size_t first = verdicts->count, matched = 0, broken = 0;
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
                                  0,
                                  false};
        row.broken = row.measured > row.limit * (1 + 1e-17L); /* a percent is not exact in binary */
        broken += row.broken;
        if (!isnan(row.measured) && !isnan(row.limit))
            VEC_PUSH(*verdicts, row);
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
    qsort_r(verdicts->at + first, measured, sizeof *verdicts->at, compare_verdicts,
            tree_frames(tree));
    verdicts->count = first + MAX(broken, 1);
    for (size_t i = first; i < verdicts->count; i++)
        verdicts->at[i].matches = measured;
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
                                        .costs[AFTER] = functions.at[i].cost,
                                        .present[AFTER] = true});
    verdict_list verdicts = {0};
    for (size_t i = 0; i < budget->rules.count && !diag->failed; i++) {
        diag->line = budget->rules.at[i].line;
        check_rule(&verdicts, &budget->rules.at[i], tree, diff ? diff->changes.at : alone.at,
                   diff ? diff->changes.count : alone.count, diag);
    }
    free(alone.at);
    free(functions.at);
    return verdicts;
}
