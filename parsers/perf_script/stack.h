/* stack.h - the frames of the sample being read, with their source lines, and the node they lead
 * to. */
#pragma once

#include "parsers/perf_script/lines.h"
#include "parsers/perf_script/sources.h"

/* A frame line, which is parsed only the first time that it is seen. */
struct perf_site {
    struct perf_frame text;
    uint32_t frame;  /* NO_ID until it is needed */
    uint32_t caller; /* the site that last stood below it, or NO_ID */
};

/* A frame with the source line that it last had, and what the builder made of the two. */
struct perf_placed {
    uint32_t frame, source, at_line;
};

struct perf_entry {
    uint32_t site, source; /* `source` may be NO_ID */
};

struct perf_stack {
    struct builder *builder;
    VEC(struct perf_entry) entries; /* leaf first */
    struct interner lines;
    VEC(struct perf_site) sites;    /* by id in `lines` */
    VEC(struct perf_placed) placed; /* likewise, if there are source lines */
    struct perf_sources sources;
    struct strbuf scratch;
};

/* The site of a line that was seen before, or NO_ID. Most frames have the caller that they had. */
static inline uint32_t perf_known_site(struct perf_stack *stack, struct str line)
{
    if (!stack->entries.count)
        return intern_find(&stack->lines, line);
    uint32_t *caller = &stack->sites.at[VEC_LAST(stack->entries).site].caller;
    if (*caller == NO_ID || !str_equal(stack->lines.keys.at[*caller], line))
        *caller = intern_find(&stack->lines, line);
    return *caller;
}

/* The id of a frame line's site, or NO_ID if the line is no frame. */
uint32_t perf_add_site(struct perf_stack *stack, struct str line);
uint32_t perf_find_node(struct perf_stack *stack, uint32_t thread);
/* Empties it for the next sample. Ids of sites and sources do not outlast this. */
void perf_clear_stack(struct perf_stack *stack);
void perf_free_stack(struct perf_stack *stack);
