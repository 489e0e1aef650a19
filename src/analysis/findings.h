/* findings.h - a few plain sentences on what stands out. docs/findings.md states each rule. */
#pragma once

#include "src/analysis/outline.h"

struct finding {
    const char *kind;
    uint32_t frame; /* or NO_ID */
    char *text;
    double weight; /* the share of the profile that it concerns */
};

typedef VEC(struct finding) finding_list;

/*
 * At most five, most important first. `merged` is a merged outline of a tree that kept its threads,
 * and `functions` are that tree's. `label` names a frame in a sentence, in new memory.
 */
finding_list findings_of(struct outline *merged, const function_list *functions,
                         char *(*label)(const struct frame *));
void findings_free(finding_list *findings);
