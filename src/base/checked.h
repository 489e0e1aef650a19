/* checked.h - sums of values from a file, which fail with one message where they would overflow. */
#pragma once

#include "src/base/diag.h"

/* Fails with "`what` passes the limit of 2^63". Always returns false. */
bool fail_too_large(struct diag *diag, const char *what, ...) PRINTF_LIKE(2, 3);

/* Adds to *sum, or fails and leaves it as it was. `what` names the sum: "a sum of calls". */
static inline bool add_checked(int64_t *sum, int64_t value, const char *what, struct diag *diag)
{
    int64_t result;
    if (__builtin_add_overflow(*sum, value, &result))
        return fail_too_large(diag, "%s", what);
    *sum = result;
    return true;
}
