/* labels.h - the labels of a sample: its process and its processor. */
#pragma once

#include "parsers/perf_script/lines.h"

/* All zeros is an empty table. */
struct perf_processes {
    struct interner ids;
    VEC(struct strbuf) names; /* by id in `ids` */
};

/* Has the builder use the labels of this sample. */
void perf_use_labels(struct perf_processes *processes, const struct perf_header *header,
                     struct builder *builder);
void perf_free_processes(struct perf_processes *processes);
