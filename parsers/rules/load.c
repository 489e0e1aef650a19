/* Reads and checks a rules file: lines of "key = value", blank lines, and # comments. */
#include "parsers/rules/rules.h"

static const char *const kind_names[RULE_KIND_COUNT] = {"row", "enter", "leave", "event"};

static const char *const group_names[GROUP_COUNT] = {
    "name",    "indent", "depth", "total",  "self",   "calls",
    "percent", "unit",   "time",  "thread", "object", "value",
};

#define BIT(group) (1u << (group))
#define ANYWHERE (BIT(GROUP_NAME) | BIT(GROUP_UNIT) | BIT(GROUP_THREAD))

static const unsigned allowed_groups[RULE_KIND_COUNT] = {
    [RULE_ROW] = ANYWHERE | BIT(GROUP_INDENT) | BIT(GROUP_DEPTH) | BIT(GROUP_TOTAL) |
                 BIT(GROUP_SELF) | BIT(GROUP_CALLS) | BIT(GROUP_PERCENT),
    [RULE_ENTER] = ANYWHERE | BIT(GROUP_TIME),
    [RULE_LEAVE] = ANYWHERE | BIT(GROUP_TIME),
    [RULE_EVENT] = ANYWHERE | BIT(GROUP_TIME) | BIT(GROUP_OBJECT) | BIT(GROUP_VALUE),
};

static bool has(const struct rule *rule, enum rule_group group)
{
    return rule->groups[group] >= 0;
}

bool rules_have_group(const struct rules *rules, enum rule_group group)
{
    for (size_t i = 0; i < rules->list.count; i++)
        if (has(&rules->list.at[i], group))
            return true;
    return false;
}

static bool is_timeline(enum rule_kind kind)
{
    return kind == RULE_ENTER || kind == RULE_LEAVE;
}

static bool check_groups(const struct rule *rule, struct diag *diag)
{
    const char *kind = kind_names[rule->kind];
    if (rule->kind != RULE_LEAVE && !has(rule, GROUP_NAME))
        return diag_fail(diag, "this %s rule needs one group (?<name>...)", kind);
    if (is_timeline(rule->kind) && !has(rule, GROUP_TIME))
        return diag_fail(diag, "this %s rule needs one group (?<time>...)", kind);
    if (rule->kind == RULE_ROW && !has(rule, GROUP_TOTAL) && !has(rule, GROUP_SELF))
        return diag_fail(diag, "this row rule needs a group (?<total>...) or (?<self>...)");
    for (enum rule_group group = 0; group < GROUP_COUNT; group++)
        if (has(rule, group) && !(allowed_groups[rule->kind] & BIT(group)))
            return diag_fail(diag, "the group '%s' has no meaning in this %s rule",
                             group_names[group], kind);
    if (has(rule, GROUP_INDENT) && has(rule, GROUP_DEPTH))
        return diag_fail(diag, "a row rule takes an indent or a depth, not both");
    return true;
}

/* PCRE2 lets a name stand twice under (?J), and then gives it no number. */
static void check_names(struct rules *rules, const struct rule *rule, struct diag *diag)
{
    const char *name;
    for (size_t i = 0; (name = pattern_group_name(rule->pattern, i)); i++) {
        enum rule_group group = 0;
        while (group < GROUP_COUNT && strcmp(name, group_names[group]) != 0)
            group++;
        if (group < GROUP_COUNT && !has(rule, group))
            diag_fail(diag, "the group '%s' stands twice; write a rule for each case", name);
        if (group == GROUP_COUNT && !rules->odd_group)
            rules->odd_group = name;
    }
}

static void add_rule(struct rules *rules, enum rule_kind kind, struct str value, struct diag *diag)
{
    enum rule_kind first = rules->list.count ? rules->list.at[0].kind : kind;
    if (first != kind && !(is_timeline(first) && is_timeline(kind))) {
        diag_fail(diag, "%s rules cannot be mixed with %s rules; use a file for each",
                  kind_names[kind], kind_names[first]);
        return;
    }
    char *text = str_dup(value);
    struct rule rule = {kind, pattern_compile(text, PATTERN_PLAIN, diag), {0}, diag->line};
    free(text);
    if (!rule.pattern)
        return;
    for (enum rule_group group = 0; group < GROUP_COUNT; group++)
        rule.groups[group] = pattern_group_number(rule.pattern, group_names[group]);
    VEC_PUSH(rules->list, rule);
    check_names(rules, &rule, diag);
    check_groups(&rule, diag);
}

/* True for `yes`, false for `no`, and otherwise an error. */
static bool choose(struct str value, const char *yes, const char *no, struct diag *diag)
{
    if (!str_is_folded(value, yes) && !str_is_folded(value, no))
        diag_fail(diag, "expected %s or %s, found '%.*s'", yes, no, STR_SHOWN(value));
    return str_is_folded(value, yes);
}

static void set_option(struct rules *rules, struct str key, struct str value, struct diag *diag)
{
    if (str_is_folded(key, "unit")) {
        rules->samples = str_is_folded(value, "samples") || str_is_folded(value, "sample");
        if (!scale_find(value, &rules->unit))
            diag_fail(diag,
                      "unknown unit '%.*s'; use ns, us, ms, s, min, B, kB, KiB, MB, samples or "
                      "count, and name anything else with 'metric ='",
                      STR_SHOWN(value));
    } else if (str_is_folded(key, "metric")) {
        free(rules->metric);
        rules->metric = str_dup(value);
    } else if (str_is_folded(key, "decimal")) {
        rules->mark = choose(value, "point", "comma", diag) ? MARK_POINT : MARK_COMMA;
    } else if (str_is_folded(key, "flat")) {
        rules->flat = choose(value, "yes", "no", diag);
    } else {
        diag_fail(diag,
                  "unknown key '%.*s'; the keys are row, enter, leave, event, unit, metric, "
                  "decimal and flat",
                  STR_SHOWN(key));
    }
}

static void read_setting(struct rules *rules, struct str line, struct diag *diag)
{
    struct str value = line, key = str_trim(str_cut(&value, '='));
    value = str_trim(value);
    if (!value.len || memchr(line.ptr, '\0', line.len)) {
        diag_fail(diag, "expected 'key = value', found '%.*s'", STR_SHOWN(line));
        return;
    }
    enum rule_kind kind = 0;
    while (kind < RULE_KIND_COUNT && !str_is_folded(key, kind_names[kind]))
        kind++;
    if (kind < RULE_KIND_COUNT)
        add_rule(rules, kind, value, diag);
    else
        set_option(rules, key, value, diag);
}

static bool check_whole(const struct rules *rules, struct diag *diag)
{
    bool present[RULE_KIND_COUNT] = {0};
    for (size_t i = 0; i < rules->list.count; i++)
        present[rules->list.at[i].kind] = true;
    if (!rules->list.count)
        return diag_fail(diag, "it has no row, enter, leave or event rule");
    if (present[RULE_ENTER] != present[RULE_LEAVE])
        return diag_fail(diag, "it needs both an enter rule and a leave rule");
    if (present[RULE_ENTER] && rules->unit.factor && rules->unit.unit != UNIT_NS)
        return diag_fail(diag, "enter and leave rules need a unit of time");
    if (rules->flat && !present[RULE_ROW])
        return diag_fail(diag, "'flat' applies only to row rules");
    return true;
}

struct rules *rules_load(struct input *text)
{
    struct rules *rules = xcalloc(1, sizeof *rules);
    bool opened = input_next_file(text);
    for (struct str line; opened && input_line(text, &line);)
        if ((line = str_trim(line)).len && line.ptr[0] != '#')
            read_setting(rules, line, text->diag);
    diag_leave_place(text->diag);
    if (input_ok(text) && check_whole(rules, text->diag))
        return rules;
    rules_free(rules);
    return NULL;
}

void rules_free(struct rules *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->list.count; i++)
        pattern_free(rules->list.at[i].pattern);
    free(rules->list.at);
    free(rules->metric);
    free(rules);
}
