/*
 * A function's total is its self plus its calls to others. That counts a moment twice if the
 * function is then on the stack twice, by way of another. Valgrind avoids this by renaming inner
 * activations, "fib'2", so the plain name's total is exact. Without such names, only the total of a
 * whole cycle is known, and it caps those of its members.
 */
#include "parsers/callgrind/layout.h"
#include "src/model/definitions.h"
#include "src/model/graph.h"

/* Removes Valgrind's mark of an inner activation. */
static bool cut_level(struct str *name)
{
    size_t end = name->len;
    while (end && is_digit(name->ptr[end - 1]))
        end--;
    if (end == name->len || end < 2 || name->ptr[end - 1] != '\'')
        return false;
    name->len = end - 1;
    return true;
}

static struct str known_text(const struct callgrind_calls *calls, uint32_t id)
{
    struct str text = calls->texts.keys.at[id];
    return str_is(text, "???") ? STR("") : text;
}

/*
 * Some writers leave out a callee's file. So a callee that has no block of its own is the function
 * of that name that has one, if there is just one. Returns that function for each name, or NO_ID.
 */
static uint32_t *find_namesakes(const struct callgrind_calls *calls)
{
    uint32_t *blocks = xcalloc(calls->texts.keys.count, sizeof *blocks);
    uint32_t *namesake = xcalloc(calls->texts.keys.count, sizeof *namesake);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        if (calls->functions.at[i].has_block) {
            blocks[calls->functions.at[i].name]++;
            namesake[calls->functions.at[i].name] = i;
        }
    }
    for (size_t name = 0; name < calls->texts.keys.count; name++)
        if (blocks[name] != 1)
            namesake[name] = NO_ID;
    free(blocks);
    return namesake;
}

/* yappi's names end in their place: "Cart.add shop/cart.py:9". Returns a definition by function. */
static uint32_t *define_yappi_names(const struct callgrind_calls *calls, struct definitions *all)
{
    uint32_t *numbers = xcalloc(calls->functions.count, sizeof *numbers);
    for (size_t i = 0; i < calls->functions.count; i++) {
        struct str name = calls->texts.keys.at[calls->functions.at[i].name];
        struct definition place = {.name = name, .module = STR(""), .file = name};
        struct str file = known_text(calls, calls->functions.at[i].file);
        if (definition_split_place(&place) && place.file.len > file.len + 1 &&
            str_ends(place.file, file))
            place.name.len = place.file.len - file.len - 1;
        place.file = file;
        numbers[i] = definitions_add(all, place);
    }
    return numbers;
}

static void make_frames(struct layout *layout)
{
    const struct callgrind_calls *calls = layout->calls;
    uint32_t *namesake = find_namesakes(calls);
    layout->functions = xcalloc(calls->functions.count, sizeof *layout->functions);
    struct definitions definitions = {0};
    uint32_t *defined = calls->writer == BY_YAPPI ? define_yappi_names(calls, &definitions) : NULL;
    for (size_t i = 0; i < calls->functions.count; i++) {
        const struct callgrind_function *function = &calls->functions.at[i];
        if (namesake[function->name] != NO_ID)
            function = &calls->functions.at[namesake[function->name]];
        struct str name = calls->texts.keys.at[function->name];
        layout->functions[i].inner = cut_level(&name);
        layout->has_levels |= layout->functions[i].inner;
        layout->functions[i].frame =
            defined && name.len
                ? definitions_frame(&definitions, layout->builder,
                                    defined[function - calls->functions.at])
                : builder_function_in(
                      layout->builder, name.len ? name : STR("???"),
                      builder_module(layout->builder, known_text(calls, function->object)),
                      known_text(calls, function->file));
    }
    layout->frame_count = builder_frame_count(layout->builder);
    definitions_free(&definitions);
    free(defined);
    free(namesake);
}

static void make_edges(struct layout *layout)
{
    const struct callgrind_calls *calls = layout->calls;
    struct id_map known = {0};
    VEC_RESERVE(layout->edges, calls->arcs.count);
    layout->edge_of_arc = xcalloc(calls->arcs.count, sizeof *layout->edge_of_arc);
    layout->frame_calls = xcalloc(layout->frame_count, sizeof *layout->frame_calls);
    for (size_t i = 0; i < calls->arcs.count; i++) {
        const struct edge *arc = &calls->arcs.at[i];
        uint32_t caller = layout->functions[arc->caller].frame;
        uint32_t callee = layout->functions[arc->callee].frame;
        uint32_t *edge = id_map_at(&known, id_pair(caller, callee));
        if (*edge == NO_ID) {
            *edge = (uint32_t)layout->edges.count;
            VEC_PUSH(layout->edges, (struct edge){.caller = caller, .callee = callee});
        }
        layout->edge_of_arc[i] = *edge;
        if (add_checked(&layout->frame_calls[callee], arc->calls, "a sum of calls",
                        builder_diag(layout->builder)))
            layout->edges.at[*edge].calls += arc->calls;
    }
    id_map_free(&known);

    layout->cycle = graph_components(
        &(struct graph){layout->frame_count, layout->edges.at, layout->edges.count});
    layout->cycle_size = xcalloc(layout->frame_count, sizeof *layout->cycle_size);
    for (uint32_t frame = 0; frame < layout->frame_count; frame++)
        layout->cycle_size[layout->cycle[frame]]++;
}

struct metric_figures {
    struct frame_sums *frames;
    wide_sum *cycles, *edges;
    wide_sum all;
};

static void add_up(const struct layout *layout, const struct callgrind_costs *costs,
                   struct metric_figures *sums)
{
    for (size_t i = 0; i < costs->self.count; i++) {
        struct merged function = layout->functions[i];
        sums->all += costs->self.at[i];
        sums->cycles[layout->cycle[function.frame]] += costs->self.at[i];
        sums->frames[function.frame].self += costs->self.at[i];
        sums->frames[function.frame].outer += function.inner ? 0 : costs->self.at[i];
    }
    for (size_t i = 0; i < costs->inclusive.count; i++) {
        struct merged caller = layout->functions[layout->calls->arcs.at[i].caller];
        struct merged callee = layout->functions[layout->calls->arcs.at[i].callee];
        int64_t cost = costs->inclusive.at[i];
        bool stays = layout->cycle[caller.frame] == layout->cycle[callee.frame];
        sums->edges[layout->edge_of_arc[i]] += cost;
        sums->cycles[layout->cycle[caller.frame]] += stays ? 0 : cost;
        if (!caller.inner && (caller.frame != callee.frame || callee.inner)) {
            sums->frames[caller.frame].outer += cost;
            sums->frames[caller.frame].outer_cycle += stays ? cost : 0;
        }
    }
}

/* The calls into one cycle, or into a function that is in none. */
struct entry {
    wide_sum total, most;
    uint32_t frame; /* that has `most` */
    bool recurs;
};

static void add_unplaced(const struct layout *layout, uint32_t metric, uint32_t caller,
                         int64_t cost)
{
    uint32_t marker = builder_marker(layout->builder, IN_NO_SELF);
    builder_add_flat(layout->builder, metric,
                     (struct flat_row){.frame = marker, .self = cost, .total = cost});
    if (caller != NO_ID)
        builder_add_edge(layout->builder, metric, (struct edge){caller, marker, cost, 0});
    builder_note(layout->builder,
                 "The selfs add up to less than the calls; the rest is shown as " IN_NO_SELF ".");
}

/*
 * stackprof writes no self for a function of C, and yappi loses some in a recursion, but both give
 * the calls in full. yappi also drops calls through built-in functions, whose callees would then
 * count twice, so the sum is raised only as far as the largest total.
 */
static void restore_lost(const struct layout *layout, uint32_t metric, struct metric_figures *sums)
{
    struct entry *entries = xcalloc(layout->frame_count, sizeof *entries);
    wide_sum largest = 0;
    for (size_t i = 0; i < layout->edges.count; i++) {
        struct edge edge = layout->edges.at[i];
        struct entry *entry = &entries[layout->cycle[edge.callee]];
        if (layout->cycle[edge.caller] == layout->cycle[edge.callee]) {
            entry->recurs = true;
            continue;
        }
        largest = MAX(largest, sums->cycles[layout->cycle[edge.caller]]);
        entry->total += sums->edges[i];
        entry->frame = sums->edges[i] > entry->most ? edge.callee : entry->frame;
        entry->most = MAX(entry->most, sums->edges[i]);
    }
    largest = MIN(largest, INT64_MAX);
    for (uint32_t cycle = 0; cycle < layout->frame_count; cycle++) {
        struct entry entry = entries[cycle];
        wide_sum lost = entry.total - sums->cycles[cycle];
        if (lost <= sums->all / 1000)
            continue;
        sums->cycles[cycle] += lost;
        sums->frames[entry.frame].outer += lost;
        wide_sum added = MIN(lost, largest - sums->all);
        if (!entry.recurs && layout->calls->writer == BY_STACKPROF) {
            sums->frames[entry.frame].self += lost;
            sums->all += lost;
        } else if (entry.recurs && added > 0) {
            add_unplaced(layout, metric, entry.frame, (int64_t)added);
            sums->all += added;
        }
    }
    if (largest - sums->all > largest / 100) {
        add_unplaced(layout, metric, NO_ID, (int64_t)(largest - sums->all));
        sums->all = largest;
    }
    free(entries);
}

static bool is_in_cycle(const struct layout *layout, uint32_t frame)
{
    return layout->cycle_size[layout->cycle[frame]] > 1;
}

static void add_rows(const struct layout *layout, uint32_t metric, struct metric_figures *sums)
{
    for (uint32_t frame = ROOT_FRAME + 1; frame < layout->frame_count; frame++) {
        struct frame_sums *sum = &sums->frames[frame];
        wide_sum cap = MIN(sums->cycles[layout->cycle[frame]], sums->all);
        sum->total = (int64_t)MAX(MIN(sum->outer, cap), sum->self);
    }
    callgrind_add_lines(layout, metric, sums->frames);
    for (uint32_t frame = ROOT_FRAME + 1; frame < layout->frame_count; frame++) {
        const struct frame_sums *sum = &sums->frames[frame];
        bool capped = is_in_cycle(layout, frame) && !layout->has_levels;
        builder_add_flat(layout->builder, metric,
                         (struct flat_row){.frame = frame,
                                           .self = (int64_t)sum->self - sum->at_lines,
                                           .total = sum->total - sum->at_lines,
                                           .calls = layout->frame_calls[frame],
                                           .flags = capped ? NODE_ESTIMATED : 0});
    }
}

/* Calls within a cycle can hold one another, so their sum is capped by what they cannot pass. */
static void add_edges(const struct layout *layout, uint32_t metric,
                      const struct metric_figures *sums)
{
    for (size_t i = 0; i < layout->edges.count; i++) {
        struct edge edge = layout->edges.at[i];
        const struct frame_sums *caller = &sums->frames[edge.caller];
        wide_sum total = MIN(sums->edges[i], sums->all);
        if (layout->cycle[edge.caller] == layout->cycle[edge.callee]) {
            total = MIN(total, MIN(caller->total, sums->frames[edge.callee].total));
            if (layout->has_levels && caller->outer_cycle)
                total = MIN(total, caller->outer_cycle);
        }
        edge.total = (int64_t)total;
        builder_add_edge(layout->builder, metric, edge);
    }
}

static void add_metric(const struct layout *layout, uint32_t metric)
{
    struct metric_figures sums = {xcalloc(layout->frame_count, sizeof *sums.frames),
                                  xcalloc(layout->frame_count, sizeof *sums.cycles),
                                  xcalloc(layout->edges.count, sizeof *sums.edges), 0};
    add_up(layout, &layout->calls->costs.at[metric], &sums);
    builder_set_fidelity(layout->builder, metric,
                         layout->edges.count ? FIDELITY_ESTIMATED : FIDELITY_FLAT);
    if (layout->calls->writer != BY_OTHER)
        restore_lost(layout, metric, &sums);
    if (sums.all > INT64_MAX) {
        fail_too_large(builder_diag(layout->builder), "a sum of '%s'",
                       builder_metric_name(layout->builder, metric));
    } else {
        add_rows(layout, metric, &sums);
        add_edges(layout, metric, &sums);
    }
    free(sums.frames);
    free(sums.cycles);
    free(sums.edges);
}

static void note_cycles(const struct layout *layout)
{
    int64_t members = 0;
    for (uint32_t frame = 0; frame < layout->frame_count; frame++)
        members += is_in_cycle(layout, frame);
    if (members)
        builder_note(layout->builder, "%s functions call each other in cycles; %s upper bounds.",
                     format_count(members).text,
                     layout->has_levels ? "the costs of calls among them are"
                                        : "their totals and the calls among them are");
}

void callgrind_build(const struct callgrind_calls *calls, struct builder *builder)
{
    struct layout layout = {.calls = calls, .builder = builder};
    make_frames(&layout);
    make_edges(&layout);
    callgrind_make_lines(&layout);
    for (uint32_t metric = 0; metric < calls->costs.count && !builder_failed(builder); metric++)
        add_metric(&layout, metric);
    note_cycles(&layout);
    free(layout.functions);
    free(layout.edges.at);
    free(layout.edge_of_arc);
    free(layout.cycle);
    free(layout.cycle_size);
    free(layout.frame_calls);
    free(layout.lines.at);
    free(layout.line_of_spot);
}

void callgrind_free(struct callgrind_calls *calls)
{
    for (size_t i = 0; i < calls->costs.count; i++) {
        free(calls->costs.at[i].self.at);
        free(calls->costs.at[i].inclusive.at);
        free(calls->costs.at[i].at_spot.at);
    }
    free(calls->costs.at);
    free(calls->functions.at);
    free(calls->arcs.at);
    interner_free(&calls->texts);
    callgrind_free_spots(&calls->spots);
}
