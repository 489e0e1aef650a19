/*
 * JProfiler's exported Call Tree and Hot Spots views. The vendor specifies none of the forms, and
 * translates their titles and labels, so each is known by its structure.
 */
#include "parsers/jprofiler/view.h"

/* Text comes last: it is what a file is read as when it is none of the others. */
static const struct form {
    enum confidence (*sniff)(struct str head);
    void (*read)(struct input *in, struct jprofiler_view *view);
} forms[] = {
    {jprofiler_sniff_xml, jprofiler_read_xml},
    {jprofiler_sniff_html, jprofiler_read_html},
    {jprofiler_sniff_csv, jprofiler_read_csv},
    {jprofiler_sniff_text, jprofiler_read_text},
};

static enum confidence jprofiler_sniff(struct str head, bool whole)
{
    (void)whole;
    enum confidence confidence = SNIFF_NO;
    for (size_t i = 0; i < COUNT_OF(forms) && !confidence; i++)
        confidence = forms[i].sniff(head);
    return confidence;
}

static void jprofiler_parse(struct input *in, struct builder *builder,
                            const struct read_options *options)
{
    (void)options;
    struct str head = input_peek(in, 256 << 10);
    const struct form *form = forms;
    while (form < forms + COUNT_OF(forms) - 1 && !form->sniff(head))
        form++;
    struct jprofiler_view view = {.builder = builder};
    form->read(in, &view);
    jprofiler_finish(&view);
}

const struct format format_jprofiler = {
    .name = "jprofiler",
    .summary = "JProfiler call trees and hot spots: HTML, XML, CSV, or text copied from them",
    .sniff = jprofiler_sniff,
    .parse = jprofiler_parse,
};
