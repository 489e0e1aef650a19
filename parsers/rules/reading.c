#include "parsers/rules/reading.h"

#include <inttypes.h>

#include "parsers/rules/clock.h"

bool reading_next(struct reading *reading)
{
    const struct rules *rules = reading->rules;
    for (struct str line; input_line(reading->in, &line);) {
        for (size_t i = 0; i < rules->list.count; i++) {
            if (pattern_match(rules->list.at[i].pattern, line, reading->in->diag)) {
                reading->rule = &rules->list.at[i];
                reading->matches.at[i]++;
                return true;
            }
        }
        reading->skipped += str_trim(line).len > 0;
    }
    return false;
}

struct str reading_raw(const struct reading *reading, enum rule_group group)
{
    struct str text = pattern_group(reading->rule->pattern, reading->rule->groups[group]);
    return text.ptr ? text : STR("");
}

struct str reading_text(const struct reading *reading, enum rule_group group)
{
    return str_trim(reading_raw(reading, group));
}

struct str reading_name(const struct reading *reading)
{
    struct str name = reading_text(reading, GROUP_NAME);
    return name.len ? name : STR("[unnamed]");
}

uint32_t reading_thread(struct reading *reading)
{
    struct str name = reading_text(reading, GROUP_THREAD);
    return name.len ? builder_thread(reading->builder, ROOT, name, STR("")) : ROOT;
}

uint32_t reading_metric(struct reading *reading, enum unit unit)
{
    const struct rules *rules = reading->rules;
    struct builder *builder = reading->builder;
    if (reading->metric == NO_ID) {
        bool samples = unit == UNIT_COUNT && rules->samples;
        const char *name = unit == UNIT_NS ? "time" : samples ? "samples" : unit_name(unit);
        reading->metric =
            builder_metric(builder, str_of(rules->metric ? rules->metric : name), unit);
        builder_set_primary(builder, reading->metric);
        if (samples)
            builder_set_samples(builder, reading->metric, reading->metric);
    }
    enum unit before = builder_metric_unit(builder, reading->metric);
    if (unit != before)
        input_fail(reading->in, "this value is in %s and earlier ones in %s; is a unit missing?",
                   unit_name(unit), unit_name(before));
    return reading->metric;
}

/* Until a number proves otherwise, 1.250 and 1,250 are read as a program would write them. */
static void learn_mark(struct reading *reading, struct str text)
{
    struct printed_number number;
    reading->mark = number_mark_of(text);
    if (reading->mark == MARK_COMMA && reading->assumed_line)
        input_fail(reading->in,
                   "'%.*s' has a decimal comma, but line %" PRIu64 " was read with a decimal "
                   "point; add 'decimal = comma' to the rules",
                   STR_SHOWN(text), reading->assumed_line);
    else if (!reading->assumed_line &&
             number_take(&text, MARK_UNKNOWN, &number) == NUMBER_AMBIGUOUS)
        reading->assumed_line = reading->in->diag->line;
}

static bool fail_on_number(struct reading *reading, enum number_status status, struct str text)
{
    return input_fail(reading->in,
                      status == NUMBER_TOO_LARGE ? "'%.*s' passes the limit of 2^63"
                      : text.len > 1 && text.ptr[0] == '-'
                          ? "'%.*s' is negative; a profile can only add up"
                          : "expected a number, found '%.*s'",
                      STR_SHOWN(text));
}

/* Leaves in `text` whatever follows the number. */
static bool take_number(struct reading *reading, struct str *text, struct printed_number *number)
{
    struct str whole = *text;
    if (reading->mark == MARK_UNKNOWN)
        learn_mark(reading, whole);
    enum number_status status =
        number_take(text, reading->mark == MARK_UNKNOWN ? MARK_POINT : reading->mark, number);
    return status == NUMBER_OK || fail_on_number(reading, status, whole);
}

/* Reads a number and its unit. `scale` comes in as the unit to use if the line names none. */
static bool take_quantity(struct reading *reading, struct str text, bool unit_group_applies,
                          struct printed_number *number, struct scale *scale)
{
    struct str unit = text;
    if (!take_number(reading, &unit, number))
        return false;
    if (!unit.len && unit_group_applies)
        unit = reading_text(reading, GROUP_UNIT);
    return !unit.len || scale_find(unit, scale) ||
           input_fail(reading->in, "unknown unit '%.*s' for '%.*s'", STR_SHOWN(unit),
                      STR_SHOWN(text));
}

/* Tables often put a dash where they have no value. */
static bool is_absent(struct str text)
{
    return !text.len || str_is(text, "-");
}

static bool has_fraction(struct printed_number number)
{
    for (; number.decimals > 0 && number.digits % 10 == 0; number.decimals--)
        number.digits /= 10;
    return number.decimals > 0;
}

struct amount reading_amount(struct reading *reading, enum rule_group group)
{
    struct str text = reading_text(reading, group);
    struct amount amount = {UNKNOWN, 0};
    struct printed_number number;
    struct scale scale = reading->rules->unit;
    if (is_absent(text) || !take_quantity(reading, text, true, &number, &scale))
        return amount;
    /* A zero is often printed bare. Rows can wait for a later value to show the unit. */
    if (!scale.factor && !number.digits &&
        (reading->metric != NO_ID || reading->rule->kind == RULE_ROW))
        return (struct amount){0, 0};
    if (!number_scale(number, MAX(scale.factor, 1), &amount.value, &amount.rounding))
        fail_on_number(reading, NUMBER_TOO_LARGE, text);
    uint32_t metric = reading_metric(reading, scale.unit);
    if (scale.unit == UNIT_COUNT && has_fraction(number)) {
        diag_count(reading->in->diag, "values with no unit are rounded to whole numbers; "
                                      "add 'unit =' to the rules");
        builder_set_fidelity(reading->builder, metric, FIDELITY_ROUNDED);
        amount.rounding = 1;
    }
    return amount;
}

int64_t reading_whole(struct reading *reading, enum rule_group group)
{
    struct str text = reading_text(reading, group), rest = text;
    struct printed_number number;
    int64_t value = UNKNOWN, step;
    if (is_absent(text))
        return UNKNOWN;
    enum number_status status = number_take(&rest, MARK_NONE, &number);
    if (status != NUMBER_OK)
        fail_on_number(reading, status, text);
    else if (rest.len || has_fraction(number) || !number_scale(number, 1, &value, &step))
        input_fail(reading->in, "expected a whole number, found '%.*s'", STR_SHOWN(text));
    return value;
}

double reading_percent(struct reading *reading)
{
    struct str text = reading_text(reading, GROUP_PERCENT);
    struct printed_number number;
    return !is_absent(text) && take_number(reading, &text, &number) ? number_to_double(number) : -1;
}

/* In an event rule with a value, the units of the rules belong to that value. */
static bool read_plain_time(struct reading *reading, struct str text, int64_t *time)
{
    bool own_units = reading->rule->groups[GROUP_VALUE] < 0;
    struct scale scale = own_units ? reading->rules->unit : (struct scale){0};
    if (reading->options->time_unit)
        scale = (struct scale){UNIT_NS, reading->options->time_unit};
    bool negative = str_skip(&text, STR("-"));
    struct printed_number number;
    int64_t step;
    str_skip(&text, STR("+"));
    if (!take_quantity(reading, text, own_units, &number, &scale))
        return false;
    if (scale.unit != UNIT_NS)
        return input_fail(reading->in, "the time '%.*s' has no unit; %sgive --time-unit",
                          STR_SHOWN(text),
                          own_units ? "add a line such as 'unit = ms' to the rules, or " : "");
    if (!number_scale(number, scale.factor, time, &step))
        return fail_on_number(reading, NUMBER_TOO_LARGE, text);
    *time = negative ? -*time : *time;
    return true;
}

/*
 * A clock with no date that falls by over half a day has passed midnight. A line that was late in
 * being written may then still come from the last hour of the day before.
 */
static bool add_days(struct reading *reading, int64_t *time)
{
    int64_t step = *time - reading->previous, offset;
    reading->previous = *time;
    if (step < -CLOCK_DAY / 2) {
        reading->days++;
        builder_note(reading->builder, "The clock falls back, which is taken as passing midnight.");
    } else if (step > CLOCK_DAY / 24 * 23 && reading->days) {
        reading->days--;
    }
    return (!__builtin_mul_overflow(reading->days, CLOCK_DAY, &offset) &&
            !__builtin_add_overflow(*time, offset, time)) ||
           fail_too_large(reading->in->diag, "the length of the recording in ns");
}

static bool read_stamp(struct reading *reading, struct str text, enum time_style style,
                       int64_t *time)
{
    if (reading->style && style != reading->style)
        return input_fail(reading->in, "the time '%.*s' is not written like the earlier ones",
                          STR_SHOWN(text));
    if (style == STYLE_NUMBER)
        return read_plain_time(reading, text, time);
    if (style == STYLE_DATE ? clock_read_date(text, time) : clock_read(text, time))
        return style == STYLE_DATE || add_days(reading, time);
    return input_fail(reading->in,
                      "expected a time such as 12.5, 09:30:01.250 or 2024-03-01T09:30:01Z, found "
                      "'%.*s'",
                      STR_SHOWN(text));
}

int64_t reading_time(struct reading *reading)
{
    struct str text = reading_text(reading, GROUP_TIME);
    enum time_style style = !memchr(text.ptr, ':', text.len) ? STYLE_NUMBER
                            : clock_has_date(text)           ? STYLE_DATE
                                                             : STYLE_CLOCK;
    int64_t time = 0;
    if (!read_stamp(reading, text, style, &time))
        return 0;
    if (!reading->style)
        reading->origin = time;
    reading->style = style;
    if (__builtin_sub_overflow(time, reading->origin, &time) || time == UNKNOWN)
        return fail_too_large(reading->in->diag, "the length of the recording in ns");
    reading->end = MAX(reading->end, time);
    return time;
}
