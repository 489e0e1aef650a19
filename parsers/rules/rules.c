/*
 * Any format of lines that a rules file describes with PCRE2 patterns: a printed tree, a log of
 * entering and leaving, or a log of events. Nothing is sniffed; --rules selects it.
 */
#include <inttypes.h>

#include "parsers/rules/reading.h"

static void report(const struct reading *reading)
{
    const struct rules *rules = reading->rules;
    struct builder *builder = reading->builder;
    int64_t matched = 0;
    for (size_t i = 0; i < rules->list.count; i++)
        matched += reading->matches.at[i];
    diag_leave_place(builder_diag(builder));
    if (!matched)
        diag_fail(builder_diag(builder), "the rules match no line of it");
    for (size_t i = 0; i < rules->list.count; i++) {
        if (!reading->matches.at[i]) {
            builder_note(builder, "The rule in line %" PRIu64 " of the rules file matches nothing.",
                         rules->list.at[i].line);
            break;
        }
    }
    if (rules->odd_group)
        builder_note(builder, "The group '%s' in the rules means nothing, and is ignored.",
                     rules->odd_group);
    builder_count(builder, "matched_lines", matched);
    builder_count(builder, "skipped_lines", reading->skipped);
    if (reading->skipped)
        builder_note(builder, "Lines that match no rule are skipped: %s of %s.",
                     format_count(reading->skipped).text,
                     format_count(reading->skipped + matched).text);
    if (reading->assumed_line && reading->mark == MARK_UNKNOWN)
        builder_note(builder,
                     "Numbers as in line %" PRIu64 " are read with a decimal point. Say 'decimal = "
                     "point' or 'decimal = comma' in the rules.",
                     reading->assumed_line);
}

/* Without one kind of line a log has no durations, however many of the other it has. */
static void require_match(const struct reading *reading, enum rule_kind kind, const char *name)
{
    for (size_t i = 0; i < reading->rules->list.count; i++)
        if (reading->rules->list.at[i].kind == kind && reading->matches.at[i])
            return;
    input_fail(reading->in, "no %s rule matches any line of it", name);
}

void rules_apply(const struct rules *rules, struct input *in, struct builder *builder,
                 const struct read_options *options)
{
    if (!rules_have_group(rules, GROUP_TIME) &&
        (builder_has_window(builder) || options->time_unit)) {
        input_fail(in, "--from, --until and --time-unit need timestamps, and no rule has a group "
                       "(?<time>...)");
        return;
    }
    struct reading reading = {.rules = rules,
                              .in = in,
                              .builder = builder,
                              .options = options,
                              .metric = NO_ID,
                              .mark = rules->mark};
    VEC_EXTEND(reading.matches, rules->list.count);
    enum rule_kind kind = rules->list.at[0].kind;
    (kind == RULE_ROW     ? reading_rows
     : kind == RULE_EVENT ? reading_events
                          : reading_calls)(&reading);
    report(&reading);
    if (kind == RULE_ENTER || kind == RULE_LEAVE) {
        require_match(&reading, RULE_ENTER, "enter");
        require_match(&reading, RULE_LEAVE, "leave");
    }
    free(reading.matches.at);
}

/* While the rules file is read, errors name it and not the profile. */
static struct rules *load_file(const char *path, struct diag *diag)
{
    const char *source = diag->source;
    diag->source = path;
    struct input *text = input_open(path, NULL, NULL, diag);
    struct rules *rules = text ? rules_load(text) : NULL;
    input_close(text);
    diag->source = source;
    return rules;
}

static void rules_parse(struct input *in, struct builder *builder,
                        const struct read_options *options)
{
    if (!options->rules) {
        input_fail(in, "--format rules needs --rules FILE");
        return;
    }
    struct rules *rules = load_file(options->rules, in->diag);
    if (rules)
        rules_apply(rules, in, builder, options);
    rules_free(rules);
}

const struct format format_rules = {
    .name = "rules",
    .summary = "any printed tree or log that a file given to --rules describes",
    .takes = TAKES_WINDOW | TAKES_TIME_UNIT,
    .parse = rules_parse,
};
