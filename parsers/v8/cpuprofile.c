/*
 * V8's .cpuprofile: Profiler.Profile in the Chrome DevTools Protocol, as `node --cpu-prof` and
 * DevTools save it. In real files the time between samples can be negative, and a node's hitCount
 * disagrees with the samples. An older form nests the nodes under "head", has "timestamps" for
 * "timeDeltas", and gives its start and end in seconds.
 */
#include "parsers/format.h"
#include "parsers/v8/v8.h"

static enum confidence cpuprofile_sniff(struct str head, bool whole)
{
    (void)whole;
    static const char *const paths[] = {"nodes[].callFrame",
                                        "head.callFrame",
                                        "head.functionName",
                                        "timeDeltas",
                                        "head.children[].bailoutReason",
                                        "head.children[].callUID"};
    return json_find_paths(head, paths, COUNT_OF(paths)) && !v8_is_heap_profile(head)
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static void build(struct v8_profile *profile, struct sample_sink *sink, const struct json *json)
{
    struct builder *builder = sink->builder;
    v8_settle(profile, builder_diag(builder), json->cut);
    if (!profile->nodes.count)
        json_lacks(json, "nodes of a V8 profile");
    if (!profile->times)
        builder_lacks_times(builder, "and this profile has none");
    if (!profile->ids)
        builder_note(builder, "The file lists no samples; these are its nodes' hit counts.");
    sink->origin = profile->start;
    sink_add_metrics(sink, profile->times ? "time" : NULL);
    v8_build(profile, sink, ROOT, json->cut);
}

static void cpuprofile_parse(struct input *in, struct builder *builder,
                             const struct read_options *options)
{
    (void)options;
    struct v8_profile profile = V8_EMPTY;
    struct definitions definitions = {0};
    struct json json;
    json_open(&json, in);
    if (json_object(&json))
        v8_read(&json, &profile, &definitions, builder_wants(builder).lines);
    json_close(&json);
    struct sample_sink sink = {.builder = builder, .definitions = &definitions};
    if (input_ok(in))
        build(&profile, &sink, &json);
    v8_free(&profile);
    definitions_free(&definitions);
}

const struct format format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8 .cpuprofile, from node --cpu-prof or Chrome DevTools",
    .takes = TAKES_WINDOW,
    .sniff = cpuprofile_sniff,
    .parse = cpuprofile_parse,
};
