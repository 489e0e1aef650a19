/* study.h - a profile under analysis, with the frames that its trees add to it. */
#pragma once

#include "src/model/profile.h"

/* The trees of one study agree on what each frame's id means. */
struct study {
    const struct profile *profile;
    struct frame_table frames; /* the profile's, then groups, markers and copies */
};

/* The profile must outlive it, and it must outlive its trees. */
struct study *study_new(const struct profile *profile);
void study_free(struct study *study);
