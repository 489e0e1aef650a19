/* findings.h - a few plain sentences on what stands out. docs/findings.md states each rule. */
#pragma once

#include "src/analysis/outline.h"
#include "src/analysis/selection.h"

struct finding {
    const char *kind;
    uint32_t frame; /* the function to blame, or NO_ID */
    char *text;
    double weight; /* the share of the run that a fix could save */

    /* Where its evidence is. */
    const struct metric *metric;
    const char *file;   /* or NULL */
    uint32_t line;      /* or 0 */
    bool line_is_start; /* of the function, for want of a better one */
    struct window window;
    uint32_t thread;    /* a frame, or NO_ID */
    struct label label; /* its key may be NULL */
};

typedef VEC(struct finding) finding_list;

struct finding_request {
    struct outline *merged;              /* of a tree that kept its threads */
    const function_list *functions;      /* that tree's */
    const struct selection *selection;   /* that made it; other metrics are looked at through it */
    char *(*name)(const struct frame *); /* for a sentence, in new memory */
};

/* At most five, most important first. */
finding_list findings_of(struct finding_request request);
void findings_free(finding_list *findings);
