/*
 * Folded stacks: "main;parse;read 42", one stack per line, root first. There is no specification;
 * this follows what FlameGraph's scripts and the profilers that imitate them write.
 *
 * Names hold blanks, so the weight is the last word. Weights may have fractions, difffolded.pl
 * writes two per line, and Austin puts "# key: value" lines around the stacks.
 */
#include <math.h>

#include "parsers/flame/flame.h"
#include "parsers/folded/lines.h"
#include "parsers/folded/prose.h"

enum { SURVEYED_BYTES = 256 << 10 };
enum column { AFTER, BEFORE, COLUMNS };

/* A frame of the previous stack. */
struct step {
    uint32_t end; /* where its name ends in the text */
    uint32_t node;
};

struct reader {
    struct input *in;
    struct builder *builder;
    struct folded_layout layout;
    uint32_t metrics[COLUMNS];
    VEC(double) fractions[COLUMNS]; /* by node: what its weights hold beyond whole numbers */
    struct strbuf previous;
    VEC(struct step) steps;
    uint64_t stacks;
    bool austin;
    uint64_t spaced_line; /* the first that may end in a number such as "12 345" */
    bool never_spaced;    /* some line shows that the file does not group digits so */
};

struct weight {
    int64_t whole;
    double fraction;
};

static size_t common_prefix(struct str a, struct str b)
{
    enum { STRIDE = 16 };
    size_t length = MIN(a.len, b.len), same = 0;
    while (same + STRIDE <= length && memcmp(a.ptr + same, b.ptr + same, STRIDE) == 0)
        same += STRIDE;
    while (same < length && a.ptr[same] == b.ptr[same])
        same++;
    return same;
}

/* Whether the text after a semicolon reads as the length in Rust's "[u8; 16]" or "[T; N]". */
static inline bool is_array_length(struct str text)
{
    if (!text.len || (text.ptr[0] != ' ' && !is_digit(text.ptr[0])))
        return false;
    size_t i = 1;
    while (i < text.len &&
           (text.ptr[0] == ' ' ? !strchr(";[]", text.ptr[i]) : is_digit(text.ptr[i])))
        i++;
    return i < text.len && text.ptr[i] == ']';
}

/* Takes the next name off the stack. A semicolon inside an array type does not end it. */
static struct str cut_name(struct str *stack)
{
    struct str name = str_cut(stack, ';');
    for (size_t seen = 0, open = 0; is_array_length(*stack);) {
        for (; seen < name.len; seen++) {
            open += name.ptr[seen] == '[';
            open -= open && name.ptr[seen] == ']';
        }
        if (!open)
            break;
        name.len += 1 + str_cut(stack, ';').len;
    }
    return name;
}

/* py-spy's "main (run.py:12)" has a place, as in its flame graphs. */
static uint32_t function_of(struct builder *builder, struct str name)
{
    return name.ptr[name.len - 1] == ')' && str_find(name, STR(".py"))
               ? flame_function(builder, name, STR(""))
               : builder_function(builder, name);
}

/* Most files are sorted, so only the frames that differ from the line before are looked up. */
static uint32_t find_node(struct reader *reader, struct str stack)
{
    size_t same = common_prefix(stack, strbuf_str(&reader->previous));
    strbuf_truncate(&reader->previous, same);
    strbuf_add(&reader->previous, str_after(stack, same));
    while (reader->steps.count &&
           (VEC_LAST(reader->steps).end >= same ||
            is_array_length(str_after(stack, VEC_LAST(reader->steps).end + 1))))
        reader->steps.count--;

    struct step step = reader->steps.count ? VEC_LAST(reader->steps) : (struct step){0, ROOT};
    for (struct str rest = str_after(stack, step.end); rest.len && input_ok(reader->in);) {
        struct str name = cut_name(&rest);
        if (!name.len)
            continue;
        step.end = (uint32_t)(name.ptr + name.len - stack.ptr);
        step.node = builder_child(reader->builder, step.node, function_of(reader->builder, name));
        VEC_PUSH(reader->steps, step);
        if (reader->steps.count > MAX_STACK_DEPTH)
            profile_too_deep(reader->in->diag);
    }
    return step.node;
}

static bool split_number(struct printed_number number, struct weight *weight)
{
    int64_t step;
    if (number.decimals <= 0)
        return number_scale(number, 1, &weight->whole, &step);
    int64_t divisor = 1;
    for (int i = 0; i < MIN(number.decimals, 18); i++)
        divisor *= 10;
    weight->whole = number.decimals > 18 ? 0 : number.digits / divisor;
    number.digits -= weight->whole * divisor;
    weight->fraction = number_to_double(number);
    return true;
}

/* False if the word is no number, or after an error. */
static bool read_weight(struct reader *reader, struct str word, struct weight *weight)
{
    *weight = (struct weight){0};
    if (str_to_i64(word, &weight->whole) && weight->whole >= 0)
        return true;
    if (!folded_is_number(word))
        return false;

    enum decimal_mark *mark = &reader->layout.mark, proven = number_mark_of(word);
    if (*mark && proven && proven != *mark)
        return input_fail(reader->in,
                          "the weight '%.*s' uses points and commas otherwise than those before "
                          "it; write all weights without grouping, as in 1234.5",
                          STR_SHOWN(word));
    /* The format's own fractions have a point, so 1.234 is one unless the file shows otherwise. */
    if (!*mark)
        *mark = !proven && memchr(word.ptr, '.', word.len) ? MARK_POINT : proven;

    struct printed_number number;
    enum number_status status = folded_number(word, *mark, &number);
    if (status == NUMBER_MISSING)
        return input_fail(reader->in, "the weight '%.*s' is negative; a profile can only add up",
                          STR_SHOWN(word));
    if (status == NUMBER_AMBIGUOUS)
        return input_fail(reader->in,
                          "the comma in the weight '%.*s' may group thousands or start a "
                          "fraction; write weights without grouping, as in 1234 or 1.234",
                          STR_SHOWN(word));
    if (status == NUMBER_TOO_LARGE || !split_number(number, weight))
        return fail_too_large(reader->in->diag, "the weight '%.*s'", STR_SHOWN(word));
    return true;
}

/* "f 12 345" is the function "f 12" with weight 345, unless the file groups digits with spaces. */
static void watch_for_spaced_digits(struct reader *reader, struct str stack, struct str weight)
{
    int64_t value;
    struct str before = folded_last_word(&stack);
    bool follows_group = stack.len && before.len <= 3 && str_to_i64(before, &value);
    size_t digits = 0;
    while (digits < weight.len && is_digit(weight.ptr[digits]))
        digits++;
    if (digits > 3 || (follows_group && digits < 3))
        reader->never_spaced = true;
    else if (follows_group && !reader->spaced_line)
        reader->spaced_line = reader->in->diag->line;
}

static void read_stack(struct reader *reader, struct str line, bool indented)
{
    struct weight weights[COLUMNS];
    size_t columns = reader->layout.differential ? 2 : 1;
    for (size_t column = 0; column < columns; column++) {
        struct str word = folded_last_word(&line);
        /* An empty stack is written as a blank and a weight. */
        if (!(line.len || indented) || !read_weight(reader, word, &weights[column])) {
            diag_count(reader->in->diag, column ? "skipped lines with one weight instead of two"
                                                : "skipped lines that end in no weight");
            return;
        }
        if (columns == 1 && !reader->never_spaced)
            watch_for_spaced_digits(reader, line, word);
    }
    uint32_t node = find_node(reader, line);
    for (size_t column = 0; column < columns; column++) {
        builder_add(reader->builder, node, reader->metrics[column], weights[column].whole);
        if (weights[column].fraction > 0) {
            VEC_EXTEND(reader->fractions[column], (size_t)node + 1);
            reader->fractions[column].at[node] += weights[column].fraction;
        }
    }
    reader->stacks++;
}

static void read_comment(struct reader *reader, struct str text)
{
    struct str key = str_trim(str_cut(&text, ':')), value = str_trim(text);
    if (!key.len || memchr(key.ptr, ' ', key.len) || !str_starts(text, STR(" ")))
        return;
    builder_meta(reader->builder, key, value);
    reader->austin |= str_is(key, "austin");
    if (reader->austin && str_is(key, "mode") && (str_is(value, "wall") || str_is(value, "cpu"))) {
        builder_describe(reader->builder, reader->metrics[AFTER], "microseconds, by Austin's mode");
        builder_set_samples(reader->builder, reader->metrics[AFTER], NO_ID);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/*
 * Rounds the stacks of one function after another, and carries what is left over to the next. So
 * each stack and each function's self is right to within 1, and the total to within a half.
 */
static void round_fractions(struct reader *reader, enum column column)
{
    const double *fractions = reader->fractions[column].at;
    uint32_t metric = reader->metrics[column];
    VEC(uint64_t) order = {0};
    for (uint32_t node = 0; node < reader->fractions[column].count; node++)
        if (fractions[node] > 0)
            VEC_PUSH(order, id_pair(builder_frame_of(reader->builder, node), node));
    VEC_SORT(order, compare_keys);

    double carried = 0;
    for (size_t i = 0; i < order.count; i++) {
        uint32_t node = (uint32_t)order.at[i];
        carried += fractions[node];
        int64_t rounded = MAX(llround(carried), 0);
        carried -= (double)rounded;
        builder_add(reader->builder, node, metric, rounded);
    }
    if (order.count) {
        builder_set_fidelity(reader->builder, metric, FIDELITY_ROUNDED);
        builder_set_samples(reader->builder, metric, NO_ID);
        builder_note(reader->builder, "Fractional weights are rounded, by less than 1 per stack; "
                                      "multiply small weights by 1000 to keep their detail.");
    }
    free(order.at);
}

static void add_metric(struct reader *reader, enum column column, struct str name,
                       const char *about)
{
    uint32_t metric = reader->metrics[column] = builder_metric(reader->builder, name, UNIT_COUNT);
    builder_set_samples(reader->builder, metric, metric);
    builder_describe(reader->builder, metric, about);
}

static void add_metrics(struct reader *reader)
{
    if (!reader->layout.differential) {
        add_metric(reader, AFTER, STR("samples"), "the weights; the file does not give their unit");
        return;
    }
    add_metric(reader, AFTER, STR("samples"), "the second weight of each line: after the change");
    add_metric(reader, BEFORE, STR("before"), "the first weight of each line: before the change");
    builder_note(reader->builder, "Every line ends in two numbers, read as before and after: "
                                  "'samples' is the second, and --metric before the first.");
}

static void folded_parse(struct input *in, struct builder *builder,
                         const struct read_options *options)
{
    (void)options;
    struct str head = input_peek(in, SURVEYED_BYTES + 1);
    bool whole = head.len <= SURVEYED_BYTES;
    head.len = MIN(head.len, SURVEYED_BYTES);
    line_numbers prose = folded_find_prose(head, whole);
    struct reader reader = {
        .in = in, .builder = builder, .layout = folded_layout(head, whole, &prose)};
    add_metrics(&reader);

    size_t remarks = 0;
    for (struct str raw; input_line(in, &raw);) {
        struct str line = str_trim(raw);
        if (remarks < prose.count && prose.at[remarks] == in->diag->line) {
            remarks++;
            diag_count(in->diag, "skipped lines that end in a number, but read as remarks");
            continue;
        }
        if (str_skip(&line, STR("#")))
            read_comment(&reader, line);
        else if (line.len)
            read_stack(&reader, line, line.ptr != raw.ptr);
    }
    diag_leave_place(in->diag);
    if (!reader.stacks)
        input_fail(in, "no line is a folded stack, such as 'main;parse 42'");
    if (reader.spaced_line && !reader.never_spaced)
        diag_warn(in->diag,
                  "line %llu ends in two numbers, and the first is read as part of a name; if "
                  "they are one weight, write it without spaces",
                  (unsigned long long)reader.spaced_line);
    flame_note_first_lines(builder);
    for (enum column column = AFTER; column < COLUMNS; column++) {
        round_fractions(&reader, column);
        free(reader.fractions[column].at);
    }
    free(prose.at);
    free(reader.previous.at);
    free(reader.steps.at);
}

const struct format format_folded = {
    .name = "folded",
    .summary = "collapsed stacks, one 'a;b;c count' per line",
    .sniff = folded_sniff,
    .parse = folded_parse,
};
