/* findings_text.h - findings, idle threads and the guess at the user's code, as reports give them.
 */
#pragma once

#include "src/analysis/findings.h"
#include "src/report/report.h"

void report_findings(struct report *report, const finding_list *findings, const struct tree *tree,
                     const struct selection *selection);
/* Each is a sentence or two, which the caller frees. */
char *describe_own_code(const struct tree *tree);
char *describe_idle(const struct tree *whole, const struct tree *busy);
