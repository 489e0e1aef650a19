/* Turns a V8 profile that was read into costs. */
#include "parsers/v8/lines.h"
#include "src/model/stack_table.h"

static int compare_samples(const void *left, const void *right)
{
    const struct v8_sample *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

void v8_settle(struct v8_profile *profile, struct diag *diag, bool cut)
{
    /* The old form has one timestamp more than it has samples. */
    bool matched =
        profile->times == profile->ids || (profile->absolute && profile->times == profile->ids + 1);
    if (profile->times && !matched && !cut)
        diag_warn(diag, "there are %zu samples and %zu times; what has no partner adds no time",
                  profile->ids, profile->times);
    size_t count = profile->times = MIN(profile->times, profile->ids);
    if (!count)
        return;
    if (profile->start == UNKNOWN) {
        profile->start = 0;
        profile->end = profile->absolute ? profile->end : UNKNOWN;
    }

    struct v8_sample *samples = profile->samples.at;
    int64_t now = profile->start;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        if (profile->absolute)
            now = samples[i].time;
        else
            add_checked(&now, samples[i].time, "the time of a sample in ns", diag);
        samples[i].time = now;
        samples[i].order = (uint32_t)i;
        sorted &= !i || samples[i - 1].time <= now;
    }
    if (!sorted)
        qsort(samples, count, sizeof *samples, compare_samples);
    if (profile->absolute && profile->end < samples[count - 1].time)
        profile->end = profile->end < samples[0].time / 1000 || !samples[0].time
                           ? profile->end_if_seconds
                           : UNKNOWN;
    if (count < profile->ids)
        profile->end = UNKNOWN;
    profile->start = profile->absolute ? samples[0].time : MIN(profile->start, samples[0].time);
}

void sink_add_metrics(struct sample_sink *sink, const char *time_name)
{
    struct builder *builder = sink->builder;
    sink->time = time_name ? builder_metric(builder, str_of(time_name), UNIT_NS) : NO_ID;
    sink->samples = builder_metric(builder, STR("samples"), UNIT_COUNT);
    builder_describe(builder, sink->samples, "stack samples");
    builder_set_samples(builder, sink->samples, sink->samples);
    if (time_name) {
        builder_describe(builder, sink->time, "wall-clock time from each sample to the next");
        builder_set_samples(builder, sink->time, sink->samples);
    }
}

void sink_add(const struct sample_sink *sink, uint32_t node, int64_t time, int64_t next)
{
    int64_t start = builder_elapsed(sink->builder, time, sink->origin);
    builder_span(sink->builder, node, sink->time, start,
                 builder_elapsed(sink->builder, MAX(next, time), sink->origin));
    builder_sample(sink->builder, node, sink->samples, start, 1);
}

/* Row i is node i. One more row stands in for nodes that are named and not listed. */
static void make_table(const struct v8_profile *profile, const struct sample_sink *sink, bool cut,
                       struct id_map *rows, struct stack_table *table)
{
    struct diag *diag = builder_diag(sink->builder);
    uint32_t count = (uint32_t)profile->nodes.count;
    const struct v8_node *nodes = profile->nodes.at;
    for (uint32_t i = 0; i < count; i++) {
        stack_table_add(table, NO_ID,
                        definitions_frame(sink->definitions, sink->builder, nodes[i].definition));
        if (nodes[i].id == NO_ID) {
            if (!cut)
                diag_fail(diag, "a node of the profile has no id");
        } else if (id_map_get(rows, nodes[i].id) == NO_ID) {
            *id_map_at(rows, nodes[i].id) = i;
        } else {
            diag_fail(diag, "two nodes of the profile have the id %u", nodes[i].id);
        }
    }
    stack_table_add(table, NO_ID, builder_marker(sink->builder, "[unknown]"));

    for (size_t i = 0; i < profile->links.count; i++) {
        uint32_t child = id_map_get(rows, profile->links.at[i].child);
        uint32_t parent = id_map_get(rows, profile->links.at[i].parent);
        if (child == NO_ID)
            continue;
        if (table->rows.at[child].parent != NO_ID && table->rows.at[child].parent != parent)
            diag_fail(diag, "node %u is the child of two nodes", nodes[child].id);
        table->rows.at[child].parent = parent;
    }
    for (uint32_t i = 0; i < count; i++) {
        struct stack_row *row = &table->rows.at[i];
        if (nodes[i].parent != NO_ID)
            row->parent = MIN(id_map_get(rows, nodes[i].parent), count);
        if (row->parent == count && !cut)
            diag_count(diag, "nodes have a parent that is not listed, and are put under [unknown]");
        if (row->parent == NO_ID && nodes[i].named_root)
            row->frame = NO_ID;
    }
}

static void add_hits(const struct sample_sink *sink, struct stack_table *table,
                     struct v8_lines *lines, uint32_t thread, uint32_t row, int64_t hits)
{
    struct builder *builder = sink->builder;
    if (!lines || hits < 0) {
        builder_add(builder, stack_table_place(table, builder, thread, row), sink->samples, hits);
        return;
    }
    for (uint32_t line; (hits = v8_take_hits(lines, row, &line));)
        builder_add(builder, stack_table_place_at(table, builder, thread, row, line), sink->samples,
                    hits);
}

void v8_build(const struct v8_profile *profile, const struct sample_sink *sink, uint32_t thread,
              bool cut)
{
    struct builder *builder = sink->builder;
    struct id_map rows = {0};
    struct stack_table table = {0};
    make_table(profile, sink, cut, &rows, &table);
    uint32_t unknown = (uint32_t)profile->nodes.count;
    bool whole = !builder_has_window(builder);
    struct v8_lines *lines = v8_lines_new(profile, sink, &rows);

    const struct v8_sample *samples = profile->samples.at;
    for (size_t i = 0; i < profile->ids; i++) {
        uint32_t row = MIN(id_map_get(&rows, samples[i].id), unknown);
        if (row == unknown && !cut)
            diag_count(builder_diag(builder),
                       "samples name a node that is not listed, and count as [unknown]");
        uint32_t line = lines && row != unknown ? v8_line_of_sample(lines, row, i) : 0;
        uint32_t node = stack_table_place_at(&table, builder, thread, row, line);
        if (i < profile->times)
            sink_add(sink, node, samples[i].time,
                     i + 1 < profile->times ? samples[i + 1].time : profile->end);
        else if (whole)
            builder_add(builder, node, sink->samples, 1);
    }
    for (uint32_t row = 0; row < unknown && !profile->ids && whole; row++) {
        int64_t hits = profile->nodes.at[row].hits;
        if (hits && hits != UNKNOWN)
            add_hits(sink, &table, lines, thread, row, hits);
    }
    v8_lines_free(lines);
    stack_table_free(&table);
    id_map_free(&rows);
}
