/*
 * Folded stacks: "main;parse;read 42", one stack per line, root first. There is no specification;
 * this follows what FlameGraph's scripts and the profilers that imitate them write.
 */
#include "format.h"

static bool split_line(struct str line, struct str *stack, int64_t *weight)
{
    size_t end = line.len;
    while (end && !is_blank(line.ptr[end - 1]))
        end--;
    *stack = str_trim((struct str){line.ptr, end});
    return stack->len && str_to_scaled(str_after(line, end), 0, weight);
}

static enum confidence folded_sniff(struct str head, bool whole)
{
    (void)whole;
    size_t stacks = 0, others = 0;
    struct str line, stack;
    int64_t weight;
    while (str_next_line(&head, &line))
        if ((line = str_trim(line)).len && line.ptr[0] != '#')
            *(split_line(line, &stack, &weight) ? &stacks : &others) += 1;
    return stacks > others ? SNIFF_MAYBE : SNIFF_NO;
}

static void folded_parse(struct input *in, struct builder *builder,
                         const struct read_options *options)
{
    (void)options;
    uint32_t metric = builder_metric(builder, STR("samples"), UNIT_COUNT);
    builder_set_samples(builder, metric, metric);
    for (struct str line; input_line(in, &line);) {
        struct str stack;
        int64_t weight;
        if (!(line = str_trim(line)).len || line.ptr[0] == '#')
            continue;
        if (!split_line(line, &stack, &weight)) {
            diag_tally(in->diag, "skipped lines that end in no weight");
            continue;
        }
        uint32_t node = ROOT;
        while (stack.len)
            node = builder_child(builder, node, builder_function(builder, str_cut(&stack, ';')));
        builder_add(builder, node, metric, weight);
    }
}

const struct format format_folded = {
    .name = "folded",
    .summary = "collapsed stacks, one 'a;b;c count' per line",
    .sniff = folded_sniff,
    .parse = folded_parse,
};
