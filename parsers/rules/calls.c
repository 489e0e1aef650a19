/* Enter and leave rules: a timestamped log, with one stack for each thread. */
#include "parsers/rules/reading.h"

/* This bounds the work for one leave. */
enum { MOST_TIED_CALLS = 64 };

struct step {
    int64_t time;
    uint32_t frame; /* NO_ID for a leave with no name */
    bool leaves;
    bool is_left; /* of an enter: a later leave names it */
    uint64_t line;
};

/*
 * A call that is entered at the instant when an outer one is left either follows that one or has
 * lost its leave. Only later lines tell, so from there on the thread's steps are held back.
 */
struct stack {
    struct lane lane;
    VEC(struct step) held;
    VEC(bool) is_left; /* for each open call, once the held steps are taken */
};

struct log {
    struct reading *reading;
    struct id_map stack_ids; /* by thread node */
    VEC(struct stack) stacks;
    struct id_map open; /* by thread and frame: calls on the stack, or NO_ID if never any */
};

static struct stack *stack_of(struct log *log, uint32_t thread)
{
    struct reading *reading = log->reading;
    uint32_t *id = id_map_at(&log->stack_ids, thread);
    if (*id == NO_ID) {
        *id = (uint32_t)log->stacks.count;
        VEC_PUSH(log->stacks,
                 (struct stack){.lane = lane_new(reading->builder, reading->metric, thread)});
    }
    return &log->stacks.at[*id];
}

static uint32_t *count_at(struct id_map *counts, uint64_t key)
{
    uint32_t *count = id_map_at(counts, key);
    if (*count == NO_ID)
        *count = 0;
    return count;
}

static uint32_t *open_calls(struct log *log, const struct lane *lane, uint32_t frame)
{
    return count_at(&log->open, id_pair(lane->thread, frame));
}

static void enter(struct log *log, struct stack *stack, struct step step)
{
    stack->is_left.count = stack->lane.open.count;
    VEC_PUSH(stack->is_left, step.is_left);
    ++*open_calls(log, &stack->lane, step.frame);
    lane_enter(&stack->lane, step.frame, step.time);
}

/* Whether the step leaves an outer call at the instant when the innermost was entered. */
static bool is_tied(struct log *log, const struct lane *lane, struct step step)
{
    return step.leaves && step.frame != NO_ID && lane->open.count &&
           VEC_LAST(lane->open).frame != step.frame && VEC_LAST(lane->open).start == step.time &&
           lane->now == step.time && *open_calls(log, lane, step.frame);
}

/* A leave that names an outer call ends those inside it too, as an exception would. */
static void leave(struct log *log, struct stack *stack, struct step step)
{
    struct diag *diag = builder_diag(log->reading->builder);
    struct lane *lane = &stack->lane;
    if (step.frame == NO_ID && lane->open.count)
        step.frame = VEC_LAST(lane->open).frame;
    if (!*open_calls(log, lane, step.frame)) {
        diag_count(diag, "skipped leaves of calls that were not entered");
        return;
    }
    uint32_t followers[MOST_TIED_CALLS];
    size_t count = 0;
    for (uint32_t ended = NO_ID; ended != step.frame && lane->open.count;) {
        bool follows = count < MOST_TIED_CALLS && is_tied(log, lane, step) &&
                       stack->is_left.at[lane->open.count - 1];
        ended = VEC_LAST(lane->open).frame;
        --*open_calls(log, lane, ended);
        if (follows) {
            followers[count++] = ended;
            lane->open.count--;
            continue;
        }
        if (ended != step.frame)
            diag_count(diag, "calls have no leave, and end with their caller");
        lane_leave(lane, step.time);
        step.time = lane->now;
    }
    while (count)
        enter(log, stack, (struct step){step.time, followers[--count], .is_left = true});
}

static void take_step(struct log *log, struct stack *stack, struct step step)
{
    if (step.leaves)
        leave(log, stack, step);
    else
        enter(log, stack, step);
}

static bool claim_leave(struct id_map *leaves, uint32_t frame)
{
    uint32_t *count = count_at(leaves, frame);
    bool found = *count > 0;
    *count -= found;
    return found;
}

static void take_held_steps(struct log *log, struct stack *stack)
{
    struct id_map leaves = {0}; /* by frame: later ones that no enter has claimed */
    for (size_t i = stack->held.count; i--;) {
        struct step *step = &stack->held.at[i];
        if (step->leaves)
            ++*count_at(&leaves, step->frame);
        else
            step->is_left = claim_leave(&leaves, step->frame);
    }
    for (size_t i = stack->lane.open.count; i--;)
        stack->is_left.at[i] = claim_leave(&leaves, stack->lane.open.at[i].frame);
    id_map_free(&leaves);
    struct diag *diag = log->reading->in->diag;
    uint64_t last_line = diag->line;
    for (size_t i = 0; i < stack->held.count && !diag->failed; i++) {
        diag->line = stack->held.at[i].line;
        take_step(log, stack, stack->held.at[i]);
    }
    diag->line = last_line;
}

static struct step read_step(struct reading *reading)
{
    struct step step = {reading_time(reading), NO_ID, reading->rule->kind == RULE_LEAVE,
                        .line = reading->in->diag->line};
    struct str name = step.leaves ? reading_text(reading, GROUP_NAME) : reading_name(reading);
    if (name.len || !step.leaves)
        step.frame = builder_function(reading->builder, name);
    return step;
}

void reading_calls(struct reading *reading)
{
    struct log log = {.reading = reading};
    reading_metric(reading, UNIT_NS);
    while (reading_next(reading)) {
        struct step step = read_step(reading);
        struct stack *stack = stack_of(&log, reading_thread(reading));
        if (stack->held.count || is_tied(&log, &stack->lane, step))
            VEC_PUSH(stack->held, step);
        else
            take_step(&log, stack, step);
    }
    size_t left_open = 0;
    for (size_t i = 0; i < log.stacks.count; i++) {
        struct stack *stack = &log.stacks.at[i];
        take_held_steps(&log, stack);
        left_open += stack->lane.open.count;
        lane_leave_all(&stack->lane, reading->end);
        lane_free(&stack->lane);
        free(stack->held.at);
        free(stack->is_left.at);
    }
    if (left_open)
        diag_warn(reading->in->diag,
                  "the log ends at line %s with calls still open (%zu); they end at its last time",
                  format_count((int64_t)reading->in->diag->line).text, left_open);
    free(log.stacks.at);
    id_map_free(&log.stack_ids);
    id_map_free(&log.open);
}
