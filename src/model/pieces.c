#include "src/model/pieces.h"

void pieces_free(struct pieces *pieces)
{
    free(pieces->list.at);
    free(pieces->call_lines.at);
    free(pieces->slow.at);
    *pieces = (struct pieces){0};
}

void divisions_free(struct divisions *divisions)
{
    free(divisions->sites.at);
    free(divisions->trails.at);
    free(divisions->labels.at);
    free(divisions->sets.at);
    interner_free(&divisions->text);
}

uint32_t *labels_by_set(const struct divisions *divisions, const char *key)
{
    uint32_t *found = xmalloc(divisions->sets.count, sizeof *found);
    found[NO_LABELS] = NO_ID;
    for (size_t i = 1; i < divisions->sets.count; i++) {
        struct label_set set = divisions->sets.at[i];
        found[i] =
            strcmp(divisions->labels.at[set.label].key, key) == 0 ? set.label : found[set.rest];
    }
    return found;
}

struct window axis_round(struct axis axis, struct window window)
{
    if (window.from > 0)
        window.from -= window.from % axis.step;
    if (window.until > 0 && window.until % axis.step)
        window.until += MIN(axis.step - window.until % axis.step, INT64_MAX - window.until);
    return window;
}
