/* books.h - what each of the user's functions answers for: its self, and the other code it calls.
 */
#pragma once

#include "src/analysis/findings/finder.h"

enum { MOST_TRIED = 3 }; /* of the accounts, for a finding */

struct account {
    uint32_t frame;
    int64_t self, called;
    uint32_t callee; /* the one that has most of `called` */
    int64_t in_callee;
};

struct books {
    const struct scope *scope;
    /* By node, the first below the one that answers for it; ROOT if that is itself. */
    uint32_t *entered;
    VEC(struct account) accounts; /* largest first */
};

/* Only functions that answer for `least` get an account. */
struct books books_open(const struct finder *finder, const struct scope *scope, int64_t least);
void books_close(struct books *books);
/* ROOT_FRAME as the callee stands for the function's self. Parked threads blame no frame. */
struct blame books_trace(const struct finder *finder, const struct books *books, uint32_t frame,
                         uint32_t callee, int64_t cost);
