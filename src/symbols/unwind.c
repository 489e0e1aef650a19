#include "src/symbols/unwind.h"

#include <dwarf.h>
#include <endian.h>

enum { FRAME_ADDRESS = REGISTER_COUNT, MOST_OPERANDS = 8, WORD = 8 };

/* Part of a DWARF expression. The one that is `last` gives its result to the `target`. */
struct operation {
    uint8_t atom, source, target;
    bool last;
    uint64_t number;
};

struct unwind_rule {
    bool outermost, is_signal;
    size_t count;
    struct operation operations[]; /* those for the frame's address first */
};

struct program {
    struct operation *at;
    size_t count, capacity;
};

/* Gives the many spellings of a constant, and of a register, one each. */
static struct operation simplified(const Dwarf_Op *op)
{
    uint8_t atom = op->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return (struct operation){.atom = DW_OP_constu, .number = (uint64_t)(atom - DW_OP_lit0)};
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        atom = DW_OP_constu;
    if (atom >= DW_OP_breg0 && atom < DW_OP_breg0 + REGISTER_COUNT)
        return (struct operation){DW_OP_bregx, (uint8_t)(atom - DW_OP_breg0), .number = op->number};
    if (atom == DW_OP_bregx || atom == DW_OP_regx)
        return (struct operation){op->number < REGISTER_COUNT ? DW_OP_bregx : 0,
                                  (uint8_t)op->number,
                                  .number = atom == DW_OP_bregx ? op->number2 : 0};
    return (struct operation){.atom = atom, .number = op->number};
}

/* The expression for a register gives the place where it was saved, unless it says otherwise. */
static void add_expression(struct program *program, const Dwarf_Op *ops, size_t count,
                           uint8_t target)
{
    uint8_t end = ops[count - 1].atom;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(*program, simplified(&ops[i]));
    if (target != FRAME_ADDRESS && end != DW_OP_stack_value && end != DW_OP_regx)
        VEC_PUSH(*program, (struct operation){.atom = DW_OP_deref});
    VEC_LAST(*program).last = true;
    VEC_LAST(*program).target = target;
}

struct unwind_rule *unwind_rule_at(Dwarf_CFI *table, uint64_t address)
{
    Dwarf_Frame *frame;
    if (!table || dwarf_cfi_addrframe(table, address, &frame) != 0)
        return NULL;
    struct unwind_rule *rule = NULL;
    Dwarf_Op *ops, room[3];
    size_t count;
    bool is_signal, outermost = true;
    if (dwarf_frame_info(frame, NULL, NULL, &is_signal) == REGISTER_PC &&
        dwarf_frame_cfa(frame, &ops, &count) == 0 && count) {
        struct program program = {0};
        add_expression(&program, ops, count, FRAME_ADDRESS);
        for (int target = 0; target < REGISTER_COUNT; target++) {
            if (dwarf_frame_register(frame, target, room, &ops, &count) == 0 && count) {
                add_expression(&program, ops, count, (uint8_t)target);
                outermost = target != REGISTER_PC;
            }
        }
        rule = xmalloc(1, sizeof *rule + program.count * sizeof *program.at);
        *rule = (struct unwind_rule){outermost, is_signal, program.count};
        memcpy(rule->operations, program.at, program.count * sizeof *program.at);
        free(program.at);
    }
    free(frame);
    return rule;
}

static enum unwound load(const struct machine_state *state, uint64_t address, uint64_t *value)
{
    if (address < state->stack_address)
        return UNWOUND_LOST;
    uint64_t offset = address - state->stack_address;
    if (state->stack.len < WORD || offset > state->stack.len - WORD)
        return UNWOUND_PAST_COPY;
    memcpy(value, state->stack.ptr + offset, WORD);
    *value = le64toh(*value);
    return UNWOUND_CALLER;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return atom == DW_OP_drop;
    }
}

struct operands {
    uint64_t at[MOST_OPERANDS];
    size_t count;
};

static enum unwound operate(const struct operation *operation, const struct machine_state *state,
                            uint64_t frame_address, struct operands *operands)
{
    uint8_t atom = operation->atom;
    if (atom == DW_OP_constu || atom == DW_OP_bregx || atom == DW_OP_call_frame_cfa) {
        if (operands->count == MOST_OPERANDS)
            return UNWOUND_LOST;
        operands->at[operands->count++] =
            atom == DW_OP_call_frame_cfa
                ? frame_address
                : operation->number +
                      (atom == DW_OP_bregx ? state->registers[operation->source] : 0);
        return UNWOUND_CALLER;
    }
    if (!operands->count)
        return UNWOUND_LOST;
    uint64_t *top = &VEC_LAST(*operands);
    if (atom == DW_OP_deref)
        return load(state, *top, top);
    if (atom == DW_OP_plus_uconst)
        *top += operation->number;
    else if (atom != DW_OP_stack_value && (!--operands->count || !combine(atom, top - 1, *top)))
        return UNWOUND_LOST;
    return UNWOUND_CALLER;
}

/* An epilogue pops registers that the table still places on the stack, so those keep their value.
 */
static enum unwound apply(const struct unwind_rule *rule, const struct machine_state *state,
                          uint64_t *caller)
{
    uint64_t frame_address = 0;
    struct operands operands = {0};
    enum unwound result = UNWOUND_CALLER;
    for (size_t i = 0; i < rule->count; i++) {
        const struct operation *operation = &rule->operations[i];
        if (result == UNWOUND_CALLER)
            result = operate(operation, state, frame_address, &operands);
        if (!operation->last)
            continue;
        if (result != UNWOUND_CALLER) {
            if (operation->target >= REGISTER_PC)
                return result;
        } else if (operation->target == FRAME_ADDRESS) {
            caller[REGISTER_SP] = frame_address = VEC_LAST(operands);
        } else {
            caller[operation->target] = VEC_LAST(operands);
        }
        result = UNWOUND_CALLER;
        operands.count = 0;
    }
    return UNWOUND_CALLER;
}

static enum unwound follow_frame_pointer(const struct machine_state *state, uint64_t *caller)
{
    uint64_t frame = state->registers[REGISTER_FP];
    caller[REGISTER_SP] = frame + WORD + WORD;
    enum unwound result = load(state, frame, &caller[REGISTER_FP]);
    return result == UNWOUND_CALLER ? load(state, frame + WORD, &caller[REGISTER_PC]) : result;
}

enum unwound unwind_step(const struct unwind_rule *rule, struct machine_state *state)
{
    if (rule && rule->outermost)
        return UNWOUND_OUTERMOST;
    uint64_t caller[REGISTER_COUNT];
    memcpy(caller, state->registers, sizeof caller);
    enum unwound result = rule ? apply(rule, state, caller) : follow_frame_pointer(state, caller);
    if (result != UNWOUND_CALLER)
        return result;
    if (!caller[REGISTER_PC])
        return UNWOUND_OUTERMOST;
    /* Only a function that holds its return address in a register, as vfork does, takes no room. */
    bool is_signal = rule && rule->is_signal, may_stay = state->interrupted && !is_signal;
    uint64_t sp = state->registers[REGISTER_SP];
    if (caller[REGISTER_SP] < sp || (caller[REGISTER_SP] == sp && !may_stay))
        return UNWOUND_LOST;
    if (caller[REGISTER_SP] - state->stack_address > state->stack.len)
        return UNWOUND_PAST_COPY;
    memcpy(state->registers, caller, sizeof caller);
    state->interrupted = is_signal;
    return UNWOUND_CALLER;
}
