/*
 * V8's .heapprofile, from `node --heap-prof` or DevTools' allocation sampling: nested nodes under
 * "head", each with its own bytes as "selfSize". Its "samples" disagree with those, and are not
 * used.
 */
#include "parsers/format.h"
#include "parsers/v8/v8.h"

bool v8_is_heap_profile(struct str head)
{
    static const char *const paths[] = {"head.selfSize", "head.children[].selfSize"};
    return json_find_paths(head, paths, COUNT_OF(paths));
}

static enum confidence heap_sniff(struct str head, bool whole)
{
    (void)whole;
    return v8_is_heap_profile(head) ? SNIFF_CERTAIN : SNIFF_NO;
}

static void heap_parse(struct input *in, struct builder *builder,
                       const struct read_options *options)
{
    (void)options;
    struct v8_profile profile = V8_EMPTY;
    struct definitions definitions = {0};
    profile.of_heap = true;
    struct json json;
    json_open(&json, in);
    if (json_object(&json))
        v8_read(&json, &profile, &definitions, false);
    json_close(&json);
    if (!profile.nodes.count)
        json_lacks(&json, "head of a V8 heap profile");
    uint32_t bytes = builder_metric(builder, STR("bytes"), UNIT_BYTES);
    builder_describe(builder, bytes,
                     "bytes by the stack that allocated them, as V8 estimates them");
    builder_set_fidelity(builder, bytes, FIDELITY_SAMPLED);
    builder_note(builder, "Only objects that were still alive count, unless the recording was told "
                          "to include collected ones; the file does not say which.");
    if (input_ok(in))
        v8_build(&profile, &(struct sample_sink){builder, &definitions, bytes, NO_ID, 0}, ROOT,
                 json.cut);
    v8_free(&profile);
    definitions_free(&definitions);
}

const struct format format_v8_heap = {
    .name = "v8-heap",
    .summary = "V8 .heapprofile, from node --heap-prof or Chrome DevTools",
    .sniff = heap_sniff,
    .parse = heap_parse,
};
