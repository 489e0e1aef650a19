/*
 * speedscope's own file format, from its file-format-schema.json: one profile, or one per thread.
 *
 * A "sampled" profile lists whole stacks. Where that would be many times the size of the tree, an
 * "evented" one opens and closes each node once instead. Neither is in the order of time.
 */
#include "src/export/stacks.h"
#include "src/report/header.h"

enum { SMALL_LIST = 1000000, FRAMES_PER_EVENT = 8 };

#define EXACT_IN_JAVASCRIPT (INT64_C(1) << 53)

struct writer {
    struct json_writer *json;
    const struct tree *tree;
    uint32_t *numbers; /* by frame: its place in "frames", counted from 1 */
    bool evented;
    VEC(uint32_t) members; /* the nodes of the profile being written, in preorder */
    VEC(uint32_t) open;
};

static void put_frames(struct writer *writer)
{
    const struct tree *tree = writer->tree;
    uint32_t count = 0;
    json_put_object(writer->json, "shared");
    json_put_array(writer->json, "frames");
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t id = tree->nodes.frame[node];
        if (writer->numbers[id] || tree_is_thread(tree, node))
            continue;
        writer->numbers[id] = ++count;
        const struct frame *frame = tree_frame(tree, id);
        json_put_object(writer->json, NULL);
        json_put_text(writer->json, "name", frame->name);
        if (*frame->file || *frame->module)
            json_put_text(writer->json, "file", *frame->file ? frame->file : frame->module);
        json_end_object(writer->json);
    }
    json_end_array(writer->json);
    json_end_object(writer->json);
}

static void put_frame_of(struct writer *writer, const char *key, uint32_t node)
{
    json_put_integer(writer->json, key, writer->numbers[writer->tree->nodes.frame[node]] - 1);
}

static void put_event(struct writer *writer, const char *type, uint32_t node, int64_t at)
{
    json_put_object(writer->json, NULL);
    json_put_text(writer->json, "type", type);
    put_frame_of(writer, "frame", node);
    json_put_integer(writer->json, "at", at);
    json_end_object(writer->json);
}

/* Leaves only the callers of `node` open. */
static void close_before(struct writer *writer, uint32_t node, int64_t at)
{
    for (; writer->open.count && writer->tree->nodes.last[VEC_LAST(writer->open)] < node;
         writer->open.count--)
        if (writer->evented)
            put_event(writer, "C", VEC_LAST(writer->open), at);
}

static void put_stacks(struct writer *writer)
{
    const int64_t *self = writer->tree->costs.self;
    int64_t at = 0;
    json_put_array(writer->json, writer->evented ? "events" : "samples");
    for (size_t i = 0; i < writer->members.count; i++) {
        uint32_t node = writer->members.at[i];
        close_before(writer, node, at);
        VEC_PUSH(writer->open, node);
        if (writer->evented) {
            put_event(writer, "O", node, at);
        } else if (self[node]) {
            json_put_array(writer->json, NULL);
            for (size_t depth = 0; depth < writer->open.count; depth++)
                put_frame_of(writer, NULL, writer->open.at[depth]);
            json_end_array(writer->json);
        }
        at += self[node];
    }
    close_before(writer, NO_ID, at);
    json_end_array(writer->json);
}

static void put_weights(struct writer *writer)
{
    json_put_array(writer->json, "weights");
    for (size_t i = 0; i < writer->members.count; i++)
        if (writer->tree->costs.self[writer->members.at[i]])
            json_put_integer(writer->json, NULL, writer->tree->costs.self[writer->members.at[i]]);
    json_end_array(writer->json);
}

/* Gathers the functions that run on this thread itself, and returns their cost. */
static int64_t gather_members(struct writer *writer, uint32_t thread)
{
    const struct tree *tree = writer->tree;
    int64_t sum = 0;
    writer->members.count = 0;
    FOR_CHILDREN(child, &tree->nodes, thread) {
        for (uint32_t node = child; !tree_is_thread(tree, child) && node <= tree->nodes.last[child];
             node++) {
            VEC_PUSH(writer->members, node);
            sum += tree->costs.self[node];
        }
    }
    return sum;
}

static void put_profile(struct writer *writer, uint32_t thread)
{
    static const char *const units[] = {[UNIT_COUNT] = "none",
                                        [UNIT_NS] = "nanoseconds",
                                        [UNIT_BYTES] = "bytes",
                                        [UNIT_SHARE] = "none"};
    const struct tree *tree = writer->tree;
    int64_t sum = gather_members(writer, thread);
    if (!sum && tree_total(tree))
        return;
    json_put_object(writer->json, NULL);
    json_put_text(writer->json, "type", writer->evented ? "evented" : "sampled");
    json_put_text(writer->json, "name",
                  thread == ROOT ? tree->metric->name
                                 : tree_frame(tree, tree->nodes.frame[thread])->name);
    json_put_text(writer->json, "unit", units[tree->metric->unit]);
    json_put_integer(writer->json, "startValue", 0);
    json_put_integer(writer->json, "endValue", sum);
    put_stacks(writer);
    if (!writer->evented)
        put_weights(writer);
    json_end_object(writer->json);
}

static void put_title(struct writer *writer, const struct selection *selection)
{
    char *flags = header_selection(writer->tree, selection);
    char *title = xformat("%s%s%s", writer->tree->profile->source, *flags ? " " : "", flags);
    json_put_text(writer->json, "name", title);
    free(title);
    free(flags);
}

static void write_speedscope(struct export_job *job)
{
    const struct tree *tree = job->tree;
    uint64_t size = stacks_size(&tree->nodes, &tree->costs, 1);
    struct writer writer = {
        .json = json_writer_new(job->out),
        .tree = tree,
        .numbers = xcalloc(tree_frame_count(tree), sizeof(uint32_t)),
        .evented = size > SMALL_LIST && size / FRAMES_PER_EVENT > 2 * (uint64_t)tree->nodes.count,
    };
    json_put_object(writer.json, NULL);
    json_put_text(writer.json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    json_put_text(writer.json, "exporter", "proftree " VERSION);
    put_title(&writer, job->selection);
    put_frames(&writer);
    json_put_array(writer.json, "profiles");
    for (uint32_t node = ROOT; node < tree->nodes.count; node++)
        if (node == ROOT || tree_is_thread(tree, node))
            put_profile(&writer, node);
    json_end_array(writer.json);
    json_end_object(writer.json);
    json_writer_free(writer.json);

    stacks_note_fidelity(job, tree);
    if (tree_total(tree) > EXACT_IN_JAVASCRIPT)
        diag_warn(&job->notes, "the total passes 2^53, so speedscope will round its sums");
    free(writer.numbers);
    free(writer.members.at);
    free(writer.open.at);
}

const struct exporter exporter_speedscope = {
    .name = "speedscope",
    .extensions = {".speedscope.json", ".speedscope"},
    .write = write_speedscope,
};
