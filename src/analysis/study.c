#include "src/analysis/study.h"

struct study *study_new(const struct profile *profile)
{
    struct study *study = xcalloc(1, sizeof *study);
    study->profile = profile;
    frames_init_over(&study->frames, &profile->frames);
    return study;
}

void study_free(struct study *study)
{
    if (!study)
        return;
    frames_free(&study->frames);
    free(study->standings.at);
    free(study->app);
    free(study);
}
