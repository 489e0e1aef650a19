#include "tests/nesting/header.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#define NAME(clue) [clue] = #clue

static const char *const names[] = {NAME(SAME_FUNCTION),
                                    NAME(SAME_CLASS),
                                    NAME(SAME_PACKAGE),
                                    NAME(SAME_METHOD),
                                    NAME(METHOD_WORD),
                                    NAME(CLASS_WORD),
                                    NAME(CALLS_EQUAL),
                                    NAME(CALLS_EQUAL_SIZE),
                                    NAME(CALLS_CLOSE),
                                    NAME(CALLS_FEWER),
                                    NAME(CALLS_MORE),
                                    NAME(CALLS_MULTIPLE),
                                    NAME(PAIR_SEEN),
                                    NAME(PAIR_COUNT),
                                    NAME(PAIR_USUAL),
                                    NAME(PARENT_KNOWN),
                                    NAME(CLASS_PAIR_SEEN),
                                    NAME(CALLER),
                                    NAME(CALLER_BY_FUNCTION),
                                    NAME(CALLER_BY_CLASS),
                                    NAME(CALLER_BY_PACKAGE),
                                    NAME(CALLER_BY_VENDOR),
                                    NAME(CALLER_BY_METHOD),
                                    NAME(FIRST_SLACK),
                                    NAME(NEXT_SLACK),
                                    NAME(SIBLING_STEP),
                                    NAME(SIBLING_CALLS),
                                    NAME(SIBLING_CLASS),
                                    NAME(SIBLING_TWIN),
                                    NAME(EXPLAINED),
                                    NAME(NO_SELF),
                                    NAME(SELF_IS_OVERHEAD),
                                    NAME(SELF_EXCESS),
                                    NAME(SELF_SHORT),
                                    NAME(LEAF_EXCESS),
                                    NAME(LEAF_SIZE),
                                    NAME(OUTERMOST),
                                    NAME(WRONG_PERCENT),
                                    NAME(WHOLE_UNFILLED),
                                    NAME(UNCHECKED_ROOT)};
_Static_assert(COUNT_OF(names) == CLUES, "every clue needs a name");

static const char opening[] =
    "/*\n"
    " * weights.h - each clue's weight with call counts and without, as `make fit-nesting` writes "
    "them.\n"
    " *\n"
    " * The weights were fitted together, by maximum likelihood, to trees whose nesting is known "
    "(see\n"
    " * docs/nesting.md). Clues overlap, so one weight says little without the others.\n"
    " */\n"
    "#pragma once\n"
    "\n"
    "#include \"src/model/nesting/clues.h\"\n"
    "\n"
    "/* clang-format off */\n"
    "static const struct nesting_weights shipped_weights = {{\n";

struct nesting_weights header_round(struct nesting_weights weights)
{
    /* Adding 0 turns -0 into 0. */
    for (enum clue clue = 0; clue < CLUES; clue++)
        for (enum row_kind kind = 0; kind < ROW_KINDS; kind++)
            weights.of[clue][kind] = round(weights.of[clue][kind] * 100) / 100 + 0.0;
    return weights;
}

bool header_write(const char *path, const struct nesting_weights *weights, struct diag *diag)
{
    diag->source = path;
    diag_leave_place(diag);
    FILE *file = fopen(path, "w");
    if (!file)
        return diag_fail(diag, "%s", strerror(errno));
    fputs(opening, file);
    for (enum clue clue = 0; clue < CLUES; clue++)
        fprintf(file, "    [%s] = {%.2f, %.2f},\n", names[clue], weights->of[clue][WITH_CALLS],
                weights->of[clue][WITHOUT_CALLS]);
    fputs("}};\n/* clang-format on */\n", file);
    return fclose(file) == 0 || diag_fail(diag, "%s", strerror(errno));
}
