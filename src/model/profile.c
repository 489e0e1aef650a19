#include "src/model/profile.h"

#include "src/base/text.h"

const char *fidelity_name(enum fidelity fidelity)
{
    static const char *const names[FIDELITY_COUNT] = {"exact",    "sampled",   "rounded",
                                                      "inferred", "estimated", "flat"};
    return names[fidelity];
}

struct profile *profile_new(void)
{
    struct profile *profile = xcalloc(1, sizeof *profile);
    profile->source = profile->format = "";
    profile->depth = DEPTH_TREE;
    frames_init(&profile->frames);
    VEC_PUSH(profile->divisions.sets, (struct label_set){0});
    return profile;
}

static void metric_free(struct metric *metric)
{
    costs_free(&metric->costs);
    pieces_free(&metric->pieces);
    free(metric->edges.at);
    for (size_t i = 0; i < metric->spreads.count; i++)
        free(metric->spreads.at[i].durations.at);
    free(metric->spreads.at);
    for (size_t i = 0; i < metric->frame_types.count; i++)
        free(metric->frame_types.at[i].at);
    free(metric->frame_types.at);
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    frames_free(&profile->frames);
    nodes_free(&profile->nodes);
    for (size_t i = 0; i < profile->metrics.count; i++)
        metric_free(&profile->metrics.at[i]);
    free(profile->metrics.at);
    free(profile->meta.at);
    free(profile->tags.at);
    free(profile->modules.at);
    divisions_free(&profile->divisions);
    free(profile->counts.at);
    free(profile->warnings.at);
    free(profile->notes.at);
    free(profile->messages.at);
    free(profile->variables.at);
    free(profile->events.at);
    interner_free(&profile->text);
    free(profile);
}

static const char *keep_clean(struct interner *texts, struct str text)
{
    struct strbuf clean = {0};
    if (!utf8_is_clean(text)) {
        utf8_append_clean(&clean, text);
        text = strbuf_str(&clean);
    }
    uint32_t id = intern(texts, text);
    free(clean.at);
    return texts->keys.at[id].ptr;
}

const char *profile_text(struct profile *profile, struct str text)
{
    return keep_clean(&profile->text, text);
}

const char *divisions_text(struct divisions *divisions, struct str text)
{
    return keep_clean(&divisions->text, text);
}

void profile_add_text(struct profile *profile, text_list *list, const char *text)
{
    const char *copy = profile_text(profile, str_of(text));
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == copy)
            return;
    VEC_PUSH(*list, copy);
}

bool profile_states(const struct profile *profile, struct pair field)
{
    for (size_t i = 0; i < profile->meta.count; i++)
        if (strcmp(profile->meta.at[i].key, field.key) == 0 &&
            strcmp(profile->meta.at[i].value, field.value) == 0)
            return true;
    return false;
}
