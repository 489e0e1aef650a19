/* A sample's stack: the chain that the kernel walked, then what its copy of the user's stack gives.
 */
#include "parsers/perf_data/recording.h"

enum { WORD = sizeof(uint64_t) };

struct walk {
    struct perf_recording *recording;
    const struct perf_sample *sample;
    struct address_space user_space;
    unsigned flaws;
};

/* A guest's or a hypervisor's addresses are in no space. */
static struct address_space space_for(const struct walk *walk, unsigned mode)
{
    return mode == PERF_RECORD_MISC_USER     ? walk->user_space
           : mode == PERF_RECORD_MISC_KERNEL ? walk->recording->kernel_space
                                             : (struct address_space){0};
}

/* In the kernel, an address in mid-chain may be an interrupted one, so none is taken as a return.
 */
static void add_chain(struct walk *walk)
{
    struct perf_recording *recording = walk->recording;
    const struct perf_sample *sample = walk->sample;
    unsigned mode = sample->mode;
    bool returns = false;
    for (size_t i = 0; i < sample->chain.len / WORD; i++) {
        uint64_t address = word_at(sample->chain, i);
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            mode = address == (uint64_t)PERF_CONTEXT_USER     ? PERF_RECORD_MISC_USER
                   : address == (uint64_t)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
                                                              : PERF_RECORD_MISC_HYPERVISOR;
            returns = false;
            continue;
        }
        uint32_t location = perf_locate(recording, space_for(walk, mode), address, returns);
        VEC_PUSH(recording->stack, location);
        returns = mode == PERF_RECORD_MISC_USER;
        if (returns)
            walk->flaws |= recording->locations.at[location].flaws & 1u << FLAW_STRAY;
    }
    size_t most = sample->event->attr.sample_max_stack;
    if (recording->stack.count == (most ? most : PERF_MAX_STACK_DEPTH))
        walk->flaws |= 1u << FLAW_TOO_DEEP;
}

/* False if they are not those of x86-64. */
static bool read_registers(const struct walk *walk, struct machine_state *state)
{
    /* By DWARF's number, the kernel's. */
    static const unsigned numbers[REGISTER_COUNT] = {0,  3,  2,  1,  4,  5,  6,  7, 16,
                                                     17, 18, 19, 20, 21, 22, 23, 8};
    const struct perf_sample *sample = walk->sample;
    uint64_t saved = sample->event->attr.sample_regs_user;
    if (walk->recording->foreign_processor || !sample->is_64_bit ||
        !(saved >> numbers[REGISTER_SP] & saved >> numbers[REGISTER_PC] & 1))
        return false;
    *state = (struct machine_state){.interrupted = true, .stack = sample->stack};
    for (size_t i = 0; i < REGISTER_COUNT; i++) {
        uint64_t bit = (uint64_t)1 << numbers[i];
        if (saved & bit)
            state->registers[i] =
                word_at(sample->registers, (size_t)__builtin_popcountll(saved & (bit - 1)));
    }
    state->stack_address = state->registers[REGISTER_SP];
    return true;
}

static const struct unwind_rule *rule_of(struct perf_recording *recording,
                                         struct perf_location *location)
{
    if (!location->has_rule && location->module != NO_ID) {
        struct binary *binary = recording->modules.at[location->module].binary;
        location->rule = binary ? binary_unwind_rule(binary, location->offset) : NULL;
        location->has_rule = true;
    }
    return location->rule;
}

static void add_unwound(struct walk *walk)
{
    struct perf_recording *recording = walk->recording;
    struct machine_state state;
    if (!read_registers(walk, &state)) {
        walk->flaws |= 1u << FLAW_NOT_UNWOUND;
        return;
    }
    enum unwound result = UNWOUND_CALLER;
    const struct unwind_rule *rule = NULL;
    for (bool first = true; result == UNWOUND_CALLER; first = false) {
        uint32_t id = perf_locate(recording, walk->user_space, state.registers[REGISTER_PC],
                                  !state.interrupted);
        struct perf_location *location = &recording->locations.at[id];
        if (!first && location->flaws & 1u << FLAW_STRAY)
            break;
        VEC_PUSH(recording->stack, id);
        rule = rule_of(recording, location);
        result = unwind_step(rule, &state);
    }
    if (result == UNWOUND_PAST_COPY && rule && walk->sample->stack_is_full)
        walk->flaws |= 1u << FLAW_COPY_SHORT;
    else if (result != UNWOUND_OUTERMOST)
        walk->flaws |= 1u << FLAW_NO_RULES;
}

uint32_t perf_stack_node(struct perf_recording *recording, const struct perf_sample *sample,
                         const struct perf_task *task, unsigned *flaws)
{
    const struct perf_event_attr *attr = &sample->event->attr;
    struct walk walk = {recording, sample, recording->spaces.at[task->process], 0};
    recording->stack.count = 0;
    add_chain(&walk);
    if (sample->registers.len && attr->sample_type & PERF_SAMPLE_STACK_USER &&
        attr->exclude_callchain_user)
        add_unwound(&walk);
    if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
        attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
        walk.flaws |= 1u << FLAW_NOT_UNWOUND;
    if (!recording->stack.count && attr->sample_type & PERF_SAMPLE_IP) {
        uint32_t only = perf_locate(recording, space_for(&walk, sample->mode), sample->ip, false);
        VEC_PUSH(recording->stack, only);
    }
    uint32_t node = task->node;
    for (size_t i = recording->stack.count; i-- > 0;) {
        const struct perf_location *location = &recording->locations.at[recording->stack.at[i]];
        for (uint32_t frame = location->first + location->count; frame-- > location->first;)
            node = builder_child(recording->builder, node, recording->frame_pool.at[frame]);
        walk.flaws |= location->flaws & ~(1u << FLAW_STRAY);
        if (location->flaws && location->module != NO_ID)
            recording->modules.at[location->module].flawed_frames++;
    }
    *flaws = walk.flaws;
    return node;
}
