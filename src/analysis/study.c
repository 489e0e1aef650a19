#include "src/analysis/study.h"

struct study *study_new(const struct profile *profile)
{
    struct study *study = xmalloc(1, sizeof *study);
    study->profile = profile;
    frames_init_over(&study->frames, &profile->frames);
    return study;
}

void study_free(struct study *study)
{
    if (study)
        frames_free(&study->frames);
    free(study);
}
