/* analyse.h - runs reports on a profile, since the validator promises that all of them are safe. */
#pragma once

#include "src/analysis/budget.h"

/* Says what promise was broken and aborts, which a fuzzer and a test both take for a fault. */
_Noreturn void fuzz_fault(const char *promise, const char *detail);

/* Always the summary; `choices` picks its metric and style, and now and then more. */
void fuzz_analyse(struct profile *profile, uint64_t choices);
/* That "more": another view, a diff and an export, perhaps of a transformed tree. */
void fuzz_analyse_further(struct profile *profile, uint64_t choices);
/* Holds a profile to a budget, alone and with itself as the baseline. */
void fuzz_judge(struct profile *profile, const struct budget *budget, uint64_t choices);
