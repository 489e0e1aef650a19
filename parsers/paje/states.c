#include "parsers/paje/states.h"

#include "src/base/pattern.h"

/* Real traces have a few levels and a few types; the bound keeps a contrived one linear. */
enum { MAX_OVERLAP_STEPS = 64, MAX_LISTED_TYPES = 20 };

enum type_mark { USED = 1, CHOSEN = 2, HAS_TIME = 4, OVERLAPS = 8 };

struct stack {
    struct lane lane;
    uint32_t type, container;
    uint32_t next;                 /* of the same container: its index + 1, or 0 */
    int64_t first_busy, last_busy; /* around the closed states; equal if none took time */
};

struct paje_states {
    struct paje_trace *trace;
    uint32_t metric;
    const char *choice;
    struct pattern *pattern;
    VEC(uint8_t) marks; /* by type */
    VEC(struct stack) stacks;
    VEC(uint32_t) first_stack; /* by container, as in stack.next */
    struct id_map stack_ids;
};

struct paje_states *paje_states_new(struct paje_trace *trace, const char *choice)
{
    struct paje_states *states = xcalloc(1, sizeof *states);
    states->trace = trace;
    states->metric = builder_metric(trace->builder, STR("time"), UNIT_NS);
    builder_describe(trace->builder, states->metric, "time in states, summed over containers");
    states->choice = choice;
    if (choice)
        states->pattern = pattern_compile(choice, PATTERN_PLAIN, builder_diag(trace->builder));
    return states;
}

static bool is_chosen(struct paje_states *states, uint32_t type)
{
    VEC_EXTEND(states->marks, (size_t)type + 1);
    if (!states->marks.at[type]) {
        struct str name = str_of(states->trace->types.at[type].name);
        bool chosen = !states->pattern ||
                      pattern_match(states->pattern, name, builder_diag(states->trace->builder));
        states->marks.at[type] = chosen ? USED | CHOSEN : USED;
    }
    return states->marks.at[type] & CHOSEN;
}

static struct stack *stack_at(struct paje_states *states, uint32_t link)
{
    return link ? &states->stacks.at[link - 1] : NULL;
}

static struct stack *first_stack(struct paje_states *states, uint32_t container)
{
    return stack_at(states,
                    container < states->first_stack.count ? states->first_stack.at[container] : 0);
}

static struct stack *stack_of(struct paje_states *states, uint32_t container, uint32_t type)
{
    struct stack *newest = first_stack(states, container);
    if (newest && newest->type == type)
        return newest;
    uint32_t *id = id_map_at(&states->stack_ids, id_pair(container, type));
    if (*id == NO_ID) {
        struct paje_trace *trace = states->trace;
        struct lane lane =
            lane_new(trace->builder, states->metric, trace->containers.at[container].thread);
        VEC_EXTEND(states->first_stack, (size_t)container + 1);
        *id = (uint32_t)states->stacks.count;
        VEC_PUSH(states->stacks,
                 (struct stack){lane, type, container, states->first_stack.at[container], 0, 0});
        states->first_stack.at[container] = *id + 1;
    }
    return &states->stacks.at[*id];
}

/* Exact where lines come in order of time: whatever is still open then lasts at least to `end`. */
static bool was_busy(const struct stack *stack, int64_t start, int64_t end)
{
    return (stack->lane.open.count && stack->lane.open.at[0].start < end) ||
           (stack->first_busy < stack->last_busy && stack->first_busy < end &&
            stack->last_busy > start);
}

/*
 * Time is counted twice when another type covers it in the same container or in one around it.
 * Containers side by side are only threads that run at once.
 */
static void look_for_overlap(struct paje_states *states, const struct stack *stack, int64_t start,
                             int64_t end)
{
    int steps = MAX_OVERLAP_STEPS;
    for (uint32_t container = stack->container; container != NO_ID && steps-- > 0;
         container = states->trace->containers.at[container].parent) {
        for (struct stack *other = first_stack(states, container); other && steps-- > 0;
             other = stack_at(states, other->next)) {
            if (other->type != stack->type && was_busy(other, start, end)) {
                states->marks.at[stack->type] |= OVERLAPS;
                states->marks.at[other->type] |= OVERLAPS;
            }
        }
    }
}

static void close_all(struct paje_states *states, struct stack *stack, int64_t time)
{
    if (!stack->lane.open.count)
        return;
    int64_t start = stack->lane.open.at[0].start;
    lane_leave_all(&stack->lane, time);
    int64_t end = stack->lane.now;
    if (start == end || !builder_clip(states->trace->builder, &start, &end))
        return;
    look_for_overlap(states, stack, start, end);
    states->marks.at[stack->type] |= HAS_TIME;
    if (stack->first_busy == stack->last_busy)
        stack->first_busy = start;
    stack->last_busy = end;
}

static uint32_t frame_of(struct paje_trace *trace, uint32_t type, struct str token)
{
    uint32_t frame = paje_index_get(&trace->value_frames, type, token);
    if (frame != NO_ID)
        return frame;
    uint32_t id = paje_find_value(trace, type, token);
    if (id == NO_ID)
        id = paje_add_value(trace, type, token);
    const char *name = trace->values.at[id].name;
    frame = name[0] ? builder_function(trace->builder, str_of(name))
                    : builder_marker(trace->builder, "[unnamed]");
    paje_index_set(&trace->value_frames, type, token, frame);
    return frame;
}

void paje_states_change(struct paje_states *states, const struct paje_line *line)
{
    if (!is_chosen(states, line->type))
        return;
    struct paje_trace *trace = states->trace;
    enum paje_kind kind = line->record->kind;
    bool opens = kind == SET_STATE || kind == PUSH_STATE;
    int64_t container_end = trace->containers.at[line->container].end;
    if (container_end != STILL_ALIVE) {
        if (opens || line->time < container_end)
            diag_count(builder_diag(trace->builder),
                       "skipped state changes in destroyed containers");
        return;
    }
    struct stack *stack = stack_of(states, line->container, line->type);
    if (kind == POP_STATE && !stack->lane.open.count)
        diag_count(builder_diag(trace->builder), "ignored pops of an empty stack");
    else if (kind == POP_STATE && stack->lane.open.count > 1)
        lane_leave(&stack->lane, line->time);
    else if (kind != PUSH_STATE)
        close_all(states, stack, line->time);
    if (opens)
        lane_enter(&stack->lane, frame_of(trace, line->type, line->record->field[FIELD_VALUE]),
                   line->time);
}

/* Each child is taken off its parent's list on the way down, so none is visited twice. */
void paje_states_destroy(struct paje_states *states, uint32_t top, int64_t time)
{
    struct paje_container *containers = states->trace->containers.at;
    for (uint32_t id = top; id != containers[top].parent;) {
        struct paje_container *container = &containers[id];
        if (container->first_child != NO_ID) {
            id = container->first_child;
            container->first_child = containers[id].next_sibling;
            continue;
        }
        if (container->end == STILL_ALIVE) {
            container->end = time;
            for (struct stack *stack = first_stack(states, id); stack;
                 stack = stack_at(states, stack->next))
                close_all(states, stack, time);
        }
        id = container->parent;
    }
}

/* Lists the distinct names of the types with a mark, and returns how many there are. */
static size_t list_types(const struct paje_states *states, enum type_mark mark, struct strbuf *list)
{
    struct interner names = {0};
    strbuf_truncate(list, 0);
    for (size_t type = 0; type < states->marks.count; type++)
        if (states->marks.at[type] & mark)
            intern(&names, str_of(states->trace->types.at[type].name));
    size_t count = names.keys.count;
    for (size_t i = 0; i < MIN(count, MAX_LISTED_TYPES); i++)
        strbuf_printf(list, "%s'%.*s'", i ? ", " : "", STR_SHOWN(names.keys.at[i]));
    if (count > MAX_LISTED_TYPES)
        strbuf_printf(list, " and %zu more", count - MAX_LISTED_TYPES);
    interner_free(&names);
    return count;
}

static void describe_types(const struct paje_states *states)
{
    struct builder *builder = states->trace->builder;
    struct strbuf list = {0};
    bool none_chosen = states->choice && !list_types(states, CHOSEN, &list);
    bool any = list_types(states, USED, &list);
    builder_meta(builder, STR("state types"), strbuf_str(&list));
    if (none_chosen)
        diag_fail(builder_diag(builder), "--state-type '%.200s' matches nothing: %s%s",
                  states->choice,
                  any ? "the types that have states are " : "the trace has no states",
                  strbuf_text(&list));
    else if (list_types(states, OVERLAPS, &list) > 1)
        diag_warn(builder_diag(builder),
                  "the state types %s cover the same time, so the total counts it more than once; "
                  "choose with --state-type",
                  strbuf_text(&list));
    else if (!states->choice && list_types(states, HAS_TIME, &list) > 1)
        builder_note(builder, "The total adds up the state types %s; choose with --state-type.",
                     strbuf_text(&list));
    free(list.at);
}

size_t paje_states_open(const struct paje_states *states)
{
    size_t count = 0;
    for (size_t i = 0; i < states->stacks.count; i++)
        count += states->stacks.at[i].lane.open.count;
    return count;
}

void paje_states_end(struct paje_states *states)
{
    struct paje_trace *trace = states->trace;
    int64_t left_open = (int64_t)paje_states_open(states);
    for (size_t i = 0; i < states->stacks.count; i++) {
        close_all(states, &states->stacks.at[i], trace->end);
        lane_free(&states->stacks.at[i].lane);
    }
    if (left_open && trace->end <= builder_window(trace->builder).until)
        builder_note(trace->builder, "States that never end (%s) are closed at the last time, %s.",
                     format_count(left_open).text, format_value(trace->end, UNIT_NS).text);
    builder_count(trace->builder, "states", builder_calls(trace->builder, states->metric));
    describe_types(states);
    pattern_free(states->pattern);
    free(states->marks.at);
    free(states->stacks.at);
    free(states->first_stack.at);
    id_map_free(&states->stack_ids);
    free(states);
}
