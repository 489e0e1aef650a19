/*
 * massif.out.PID, from Valgrind's heap profiler. Each snapshot is the whole heap at one moment, so
 * one alone is read. Its tree is inverted, with a blank for each level:
 *
 *      n2: 201000 0x109315: buffer(unsigned long) (mem.cpp:7)
 */
#include "parsers/common/cells.h"
#include "parsers/common/inverted.h"
#include "parsers/format.h"
#include "src/model/definitions.h"

struct row {
    size_t depth;
    int64_t bytes;
    struct str label;
    uint64_t line;
};

struct snapshot {
    int64_t number, time, heap, extra, stacks;
    bool is_peak;
    int64_t rows_due; /* how many more its tree must have */
    VEC(struct row) rows;
    struct arena labels;
};

struct reader {
    struct input *in;
    struct builder *builder;
    struct snapshot current, best;
    int64_t snapshots, largest_heap;
    bool open; /* the current snapshot lacks some of its lines */
};

static enum confidence massif_sniff(struct str head, bool whole)
{
    (void)whole;
    bool has_unit = false;
    for (struct str line; str_next_line(&head, &line);) {
        line = str_trim(line);
        if (has_unit && str_starts(line, STR("snapshot=")))
            return SNIFF_CERTAIN;
        has_unit |= str_starts(line, STR("time_unit: "));
    }
    return SNIFF_NO;
}

static void snapshot_clear(struct snapshot *snapshot)
{
    free(snapshot->rows.at);
    arena_free(&snapshot->labels);
    *snapshot = (struct snapshot){0};
}

static void end_snapshot(struct reader *reader)
{
    struct snapshot *current = &reader->current, *best = &reader->best;
    reader->open = false;
    reader->snapshots++;
    reader->largest_heap = MAX(reader->largest_heap, current->heap);
    bool better =
        !best->rows.count ||
        (current->is_peak != best->is_peak ? current->is_peak : current->heap > best->heap);
    if (current->rows.count && better) {
        snapshot_clear(best);
        *best = *current;
        *current = (struct snapshot){0};
    }
    snapshot_clear(current);
}

static void read_row(struct reader *reader, struct str line)
{
    struct snapshot *snapshot = &reader->current;
    struct str rest = str_trim(line);
    struct row row = {.depth = (size_t)(rest.ptr - line.ptr), .line = reader->in->diag->line};
    int64_t children;
    if (!str_skip(&rest, STR("n")) || !str_to_i64(str_cut(&rest, ':'), &children) || children < 0 ||
        children > MAX_NODES || !str_skip(&rest, STR(" ")) ||
        !str_to_i64(str_cut(&rest, ' '), &row.bytes) || !row.depth != !snapshot->rows.count) {
        if (!reader->in->unterminated)
            input_fail(reader->in,
                       "expected a row such as ' n1: 4096 0x4005D6: main (a.c:7)', "
                       "found '%.*s'",
                       STR_SHOWN(line));
        return;
    }
    if (reader->in->unterminated && !str_ends(rest, STR(")")))
        return;
    row.label = (struct str){arena_copy(&snapshot->labels, rest.ptr, rest.len), rest.len};
    VEC_PUSH(snapshot->rows, row);
    snapshot->rows_due += children - 1;
    if (!snapshot->rows_due)
        end_snapshot(reader);
}

static void read_field(struct reader *reader, struct str line)
{
    struct snapshot *snapshot = &reader->current;
    const struct {
        const char *key;
        int64_t *value;
    } fields[] = {{"snapshot", &snapshot->number},
                  {"time", &snapshot->time},
                  {"mem_heap_B", &snapshot->heap},
                  {"mem_heap_extra_B", &snapshot->extra},
                  {"mem_stacks_B", &snapshot->stacks}};
    struct str value = line, key = str_cut(&value, '=');
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        int64_t number;
        if (str_is(key, fields[i].key) && str_to_i64(value, &number) && number >= 0) {
            *fields[i].value = number;
            reader->open = true;
            return;
        }
    }
    if (str_is(line, "heap_tree=empty")) {
        end_snapshot(reader);
    } else if (str_is(line, "heap_tree=detailed") || str_is(line, "heap_tree=peak")) {
        snapshot->is_peak = str_is(value, "peak");
        snapshot->rows_due = 1;
        reader->open = true;
    } else if (str_starts(line, STR("#"))) {
        reader->open = reader->open || reader->snapshots; /* another is about to start */
    } else if (!reader->snapshots && !reader->open) {
        key = str_cut(&line, ':');
        if (str_is(key, "desc") || str_is(key, "cmd") || str_is(key, "time_unit"))
            builder_meta(reader->builder, key, str_trim(line));
    } else {
        diag_count(reader->in->diag, "skipped lines that are no part of a snapshot");
    }
}

/* "0xADDRESS: NAME", then " (FILE:LINE)", " (in OBJECT)" or nothing. */
static uint32_t frame_of(struct builder *builder, struct str label)
{
    if (str_starts(label, STR("in ")) && str_find(label, STR("threshold"))) {
        builder_note(builder, "[below threshold] stands for the sites or callers that Massif left "
                              "out, so totals are lower bounds; its --threshold=0 keeps them all.");
        return builder_marker(builder, "[below threshold]");
    }
    if (str_starts(label, STR("0x"))) {
        str_cut(&label, ':');
        label = str_trim(label);
    }
    size_t open = label.len;
    for (int depth = 0; str_ends(label, STR(")")) && open && (depth || open == label.len);) {
        open--;
        depth += (label.ptr[open] == ')') - (label.ptr[open] == '(');
    }
    struct definition place = {0};
    if (open > 1 && open < label.len && label.ptr[open - 1] == ' ') {
        place.file = (struct str){label.ptr + open + 1, label.len - open - 2};
        struct str name = {label.ptr, open - 1};
        if (str_skip(&place.file, STR("in ")))
            return builder_function_in(builder, name, builder_module(builder, place.file), STR(""));
        if (definition_split_place(&place))
            return builder_at_line(builder, builder_function_in(builder, name, STR(""), place.file),
                                   STR(""), place.line);
    }
    return builder_function(builder, label.len ? label : STR("???"));
}

static void build(struct reader *reader)
{
    struct builder *builder = reader->builder;
    const struct snapshot *best = &reader->best;
    struct inverted_tree tree = {.builder = builder,
                                 .metric = builder_metric(builder, STR("peak"), UNIT_BYTES)};
    builder_describe(builder, tree.metric, "bytes in use on the heap, at its peak");
    for (size_t i = 0; i < best->rows.count; i++) {
        const struct row *row = &best->rows.at[i];
        reader->in->diag->line = row->line;
        inverted_add(&tree, row->depth, i ? frame_of(builder, row->label) : ROOT_FRAME, row->bytes);
    }
    inverted_end(&tree);
    diag_leave_place(reader->in->diag);
    if (best->rows.at->bytes != best->heap)
        diag_warn(reader->in->diag, "the snapshot's tree has %s bytes, and its mem_heap_B says %s",
                  format_count(best->rows.at->bytes).text, format_count(best->heap).text);
    builder_count(builder, "snapshots", reader->snapshots);
    builder_meta(builder, STR("snapshot"), str_of(format_count(best->number).text));
    builder_meta(builder, STR("snapshot time"), str_of(format_count(best->time).text));
    builder_note(builder, "This is the heap at %s. It leaves out %s of the allocator's overhead.",
                 best->is_peak ? "its peak" : "the largest detailed snapshot, as none is the peak",
                 format_value(best->extra, UNIT_BYTES).text);
    if (best->stacks)
        builder_note(builder, "The stacks take another %s.",
                     format_value(best->stacks, UNIT_BYTES).text);
    if (reader->largest_heap - best->heap > best->heap / 100)
        builder_note(builder, "Another snapshot has a larger heap, of %s.",
                     format_value(reader->largest_heap, UNIT_BYTES).text);
}

static void massif_parse(struct input *in, struct builder *builder,
                         const struct read_options *options)
{
    (void)options;
    struct reader reader = {.in = in, .builder = builder};
    struct strbuf plain = {0};
    for (struct str line; cell_next_line(in, &plain, &line);) {
        if (!str_trim(line).len)
            continue;
        if (reader.current.rows_due)
            read_row(&reader, line);
        else
            read_field(&reader, str_trim(line));
    }
    diag_leave_place(in->diag);
    if (!reader.best.rows.count)
        input_fail(in, "%s; record again with --detailed-freq=1",
                   reader.open ? "the file is cut short before any whole heap tree"
                               : "no snapshot has a heap tree");
    else if (input_ok(in))
        build(&reader);
    if (reader.open)
        diag_warn(in->diag, "the file is cut short; its last snapshot is skipped");
    free(plain.at);
    snapshot_clear(&reader.current);
    snapshot_clear(&reader.best);
}

const struct format format_massif = {
    .name = "massif",
    .summary = "the peak of the heap, from Valgrind's Massif",
    .is_log = true,
    .sniff = massif_sniff,
    .parse = massif_parse,
};
