/*
 * JProfiler's exported Call Tree and Hot Spots views. The vendor specifies none of the forms, and
 * translates their titles and labels, so each is known by its structure.
 */
#include "jprofiler/view.h"

static void jprofiler_parse(struct input *in, struct builder *builder,
                            const struct read_options *options)
{
    (void)options;
    struct jprofiler_view view = {.builder = builder};
    jprofiler_read_text(in, &view);
    jprofiler_finish(&view);
}

const struct format format_jprofiler = {
    .name = "jprofiler",
    .summary = "JProfiler call trees and hot spots: HTML, XML, CSV, or text copied from them",
    .sniff = jprofiler_sniff_text,
    .parse = jprofiler_parse,
};
