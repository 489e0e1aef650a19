/*
 * unwind.h - from the registers of an x86-64 function to those of its caller. libdw works out the
 * rule for an address, which is slow; the rule is kept, and serves every sample of every process.
 */
#pragma once

#include <elfutils/libdw.h>

#include "src/base/str.h"

/* As DWARF numbers them. */
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_PC = 16, REGISTER_COUNT };

struct machine_state {
    uint64_t registers[REGISTER_COUNT];
    bool interrupted; /* the pc is the next instruction to run, not an address to return to */
    struct str stack; /* a copy of its top */
    uint64_t stack_address;
};

enum unwound {
    UNWOUND_CALLER,
    UNWOUND_OUTERMOST,
    UNWOUND_PAST_COPY, /* the caller is further up the stack than was copied */
    UNWOUND_LOST,
};

struct unwind_rule;

/* NULL if the table, which may be NULL, does not cover the address. The caller frees it. */
struct unwind_rule *unwind_rule_at(Dwarf_CFI *table, uint64_t address);
/* With no rule it follows the frame pointer. Each step moves up the copy, so a walk ends. */
enum unwound unwind_step(const struct unwind_rule *rule, struct machine_state *state);
