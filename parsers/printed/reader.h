/* reader.h - the engine for printed reports, as a format's two functions. */
#pragma once

#include "parsers/format.h"

/* `format` names the tools of tools.c that are meant. */
enum confidence printed_sniff(const char *format, struct str head, bool whole);
void printed_parse(const char *format, struct input *in, struct builder *builder,
                   const struct read_options *options);
