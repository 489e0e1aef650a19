/* absent.h - why a profile has no lines, times or labels, and how to get them. */
#pragma once

#include "src/model/profile.h"

enum need { NEED_LINES, NEED_TIMES, NEED_WINDOW, NEED_LABELS, NEED_SINGLE_CALLS };

bool metric_has(const struct profile *profile, const struct metric *metric, enum need what);
/* Fails with the reason and the advice. Always returns false. */
bool absent_fail(const struct profile *profile, const struct metric *metric, enum need what,
                 struct diag *diag);
