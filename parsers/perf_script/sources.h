/* sources.h - the source lines that -F +srcline prints, each below its frame. */
#pragma once

#include "parsers/format.h"

struct perf_source {
    struct str file;
    int64_t line; /* 0 where perf does not know it */
};

/* Each is parsed only the first time that it is seen. All zeros is an empty table. */
struct perf_sources {
    struct interner texts;
    VEC(struct perf_source) places; /* by id in `texts` */
};

bool perf_is_source_line(struct str line);
/* The id of a line that perf_is_source_line accepts. */
uint32_t perf_add_source(struct perf_sources *sources, struct str line);
/* Leaves the table empty and ready for use. */
void perf_free_sources(struct perf_sources *sources);
