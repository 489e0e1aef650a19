/* names.h - the function that a symbol of perf's becomes, in its text or in perf.data. */
#pragma once

#include "parsers/perf_script/lines.h"

/* `path` is that of the module, which an inlined frame does not give itself. */
uint32_t perf_function(struct builder *builder, const struct perf_frame *text, struct str path,
                       struct strbuf *scratch);
