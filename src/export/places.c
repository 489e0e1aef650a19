#include "src/export/places.h"

const char **places_homes(const struct study *study, const struct nodes *nodes)
{
    const struct frame_table *frames = &study->frames;
    const char **homes = xmalloc(frames->count, sizeof *homes);
    for (size_t id = 0; id < frames->count; id++)
        homes[id] = frames->at[id].file;
    for (uint32_t node = 1; node < nodes->count; node++) {
        const struct frame *frame = &frames->at[nodes->frame[node]];
        if (frame->site && !*homes[frame->original])
            homes[frame->original] = study->profile->divisions.sites.at[frame->site - 1].file;
    }
    return homes;
}

const char *places_file(const struct frame *function, const char *home, const struct site *site)
{
    bool at_home = !site || !*site->file || strcmp(site->file, home) == 0 ||
                   str_is(frame_source(function), site->file);
    return at_home ? home : site->file;
}
