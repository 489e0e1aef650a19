/* study.h - a profile under analysis, with the frames that its trees add to it. */
#pragma once

#include "src/analysis/standing.h"
#include "src/model/profile.h"

/* The trees of one study agree on what each frame's id means. */
struct study {
    const struct profile *profile;
    struct frame_table frames; /* the profile's, then groups, markers and copies */

    /* For ownership.h, which fills them when first asked. */
    VEC(struct standing) standings; /* by frame */
    bool is_managed, has_kernel, has_own;
    char *app; /* the pattern that says what is the user's own, or NULL */
};

/* The profile must outlive it, and it must outlive its trees. */
struct study *study_new(const struct profile *profile);
void study_free(struct study *study);
