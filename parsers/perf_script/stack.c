#include "parsers/perf_script/stack.h"

#include "parsers/perf_script/names.h"

/* Code that is compiled while it runs has no end of addresses, so the cache starts over. */
enum { MAX_CACHED_LINES = 100000 };

uint32_t perf_add_site(struct perf_stack *stack, struct str line)
{
    struct perf_site site = {.frame = NO_ID, .caller = NO_ID};
    if (!perf_read_frame(line, &site.text))
        return NO_ID;
    uint32_t id = intern(&stack->lines, line);
    if (id == stack->sites.count) {
        perf_read_frame(stack->lines.keys.at[id], &site.text);
        VEC_PUSH(stack->sites, site);
    }
    return id;
}

static uint32_t make_frame(struct perf_stack *stack, const struct perf_frame *text, struct str path)
{
    return perf_function(stack->builder, text, path, &stack->scratch);
}

static uint32_t at_source(struct perf_stack *stack, struct perf_entry entry, uint32_t frame)
{
    VEC_EXTEND(stack->placed, (size_t)entry.site + 1);
    struct perf_placed *placed = &stack->placed.at[entry.site];
    if (placed->frame != frame || placed->source != entry.source) {
        const struct perf_source *source = &stack->sources.places.at[entry.source];
        *placed = (struct perf_placed){
            frame, entry.source,
            builder_at_line(stack->builder, frame, source->file, source->line)};
    }
    return placed->at_line;
}

uint32_t perf_find_node(struct perf_stack *stack, uint32_t thread)
{
    uint32_t node = thread;
    const struct perf_site *host = NULL;
    bool has_lines = stack->sources.places.count && builder_wants(stack->builder).lines;
    for (size_t i = stack->entries.count; i-- > 0;) {
        struct perf_entry entry = stack->entries.at[i];
        struct perf_site *site = &stack->sites.at[entry.site];
        uint32_t frame = site->frame;
        if (site->text.module.len)
            host = site;
        /* An inlined frame names no module, but shares its address with the frame that holds it. */
        if (host && host != site && str_equal(host->text.address, site->text.address))
            frame = make_frame(stack, &site->text, host->text.module);
        else if (frame == NO_ID)
            frame = site->frame = make_frame(stack, &site->text, site->text.module);
        if (has_lines && entry.source != NO_ID)
            frame = at_source(stack, entry, frame);
        node = builder_child(stack->builder, node, frame);
    }
    return node;
}

void perf_clear_stack(struct perf_stack *stack)
{
    stack->entries.count = 0;
    if (stack->sites.count > MAX_CACHED_LINES || stack->sources.places.count > MAX_CACHED_LINES) {
        interner_free(&stack->lines);
        perf_free_sources(&stack->sources);
        stack->sites.count = stack->placed.count = 0;
    }
}

void perf_free_stack(struct perf_stack *stack)
{
    interner_free(&stack->lines);
    perf_free_sources(&stack->sources);
    free(stack->entries.at);
    free(stack->sites.at);
    free(stack->placed.at);
    free(stack->scratch.at);
}
