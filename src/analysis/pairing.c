#include "src/analysis/pairing.h"

#include <math.h>

#include "src/model/draft.h"

struct matcher {
    struct frame_table *frames;
    struct interner ambiguous; /* names that do not identify a function */
    struct interner names;
    VEC(uint32_t) by_name;
};

static uint32_t match_frame(struct matcher *matcher, const struct frame *frame)
{
    struct str name = str_of(frame->name);
    if (frame->kind == FRAME_THREAD) /* ids differ from run to run */
        return frames_intern(matcher->frames, FRAME_THREAD, name, STR(""), STR(""));
    if (intern_find(&matcher->ambiguous, name) != NO_ID)
        return frames_adopt(matcher->frames, frame);
    uint32_t id = intern(&matcher->names, name);
    if (id == matcher->by_name.count) {
        uint32_t adopted = frames_adopt(matcher->frames, frame);
        VEC_PUSH(matcher->by_name, adopted);
    }
    return matcher->by_name.at[id];
}

static void match_frames(struct pairing *pairing, const struct tree *const sides[SIDE_COUNT])
{
    struct matcher matcher = {.frames = &pairing->profile->frames};
    bool one_format = strcmp(sides[AFTER]->profile->format, sides[BEFORE]->profile->format) == 0;
    for (enum side side = 0; one_format && side < SIDE_COUNT; side++)
        for (uint32_t id = 0; id < tree_frame_count(sides[side]); id++)
            if (tree_frame(sides[side], id)->has_namesake)
                intern(&matcher.ambiguous, str_of(tree_frame(sides[side], id)->name));
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        uint32_t *map = pairing->frames[side] = xcalloc(tree_frame_count(sides[side]), sizeof *map);
        for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(sides[side]); id++)
            if (!tree_frame(sides[side], id)->original)
                map[id] = match_frame(&matcher, tree_frame(sides[side], id));
    }
    frames_find_namesakes(matcher.frames);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        uint32_t *map = pairing->frames[side];
        for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(sides[side]); id++) {
            const struct frame *frame = tree_frame(sides[side], id);
            if (frame->original)
                map[id] = frames_split(matcher.frames, map[frame->original], map[frame->thread]);
        }
    }
    interner_free(&matcher.ambiguous);
    interner_free(&matcher.names);
    free(matcher.by_name.at);
}

/* Scales a running sum, not each value, so that rounding errors do not pile up. */
struct scaled_sum {
    long double exact;
    int64_t given;
};

static int64_t scaled(struct scaled_sum *sum, int64_t value, long double scale)
{
    sum->exact += (long double)value * scale;
    int64_t before = sum->given;
    sum->given = llroundl(fmaxl(fminl(sum->exact, 0x1p62L), 0));
    return sum->given - before;
}

static void add_side(struct draft *draft, enum side side, const struct tree *tree,
                     const uint32_t *frames, long double scale)
{
    const struct nodes *nodes = &tree->nodes;
    uint32_t *target = xcalloc(nodes->count, sizeof *target);
    struct scaled_sum self = {0}, own = {0};
    for (uint32_t node = 1; node < nodes->count; node++) {
        struct share share = costs_share(&tree->costs, nodes, node);
        if (scale != 1) {
            share.self = scaled(&self, share.self, scale);
            share.own = scaled(&own, share.own, scale);
        }
        target[node] = draft_child(draft, target[nodes->parent[node]], frames[nodes->frame[node]]);
        draft->flags[target[node]] |= nodes->flags[node];
        draft_add(draft, target[node], side, share);
    }
    free(target);
}

static bool has_note(const struct profile *profile, const char *note)
{
    for (size_t i = 0; i < profile->notes.count; i++)
        if (strcmp(profile->notes.at[i], note) == 0)
            return true;
    return false;
}

static void describe(struct profile *profile, const struct tree *const sides[SIDE_COUNT])
{
    const struct profile *after = sides[AFTER]->profile, *before = sides[BEFORE]->profile;
    bool one_format = strcmp(after->format, before->format) == 0;
    char *source = xformat("%s against %s", after->name ? after->name : after->source,
                           before->name ? before->name : before->source);
    char *format =
        xformat("%s%s%s", after->format, one_format ? "" : "+", one_format ? "" : before->format);
    profile->source = profile_text(profile, str_of(source));
    profile->format = profile_text(profile, str_of(format));
    free(source);
    free(format);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct profile *part = sides[side]->profile;
        for (size_t i = 0; i < part->notes.count; i++) {
            bool shared = has_note(side == AFTER ? before : after, part->notes.at[i]);
            char *text = xformat("%s%s",
                                 shared          ? ""
                                 : side == AFTER ? "After: "
                                                 : "Before: ",
                                 part->notes.at[i]);
            profile_add_text(profile, &profile->notes, text);
            free(text);
        }
        for (size_t i = 0; i < part->warnings.count; i++) {
            char *text = xformat("%s: %s", part->source, part->warnings.at[i]);
            profile_add_text(profile, &profile->warnings, text);
            free(text);
        }
    }
}

static enum shape shape_of_both(const struct tree *const sides[SIDE_COUNT])
{
    if (tree_lacks_total(sides[AFTER]) || tree_lacks_total(sides[BEFORE]))
        return SHAPE_FLAT_SELF;
    if (tree_is_one_level(sides[AFTER]) || tree_is_one_level(sides[BEFORE]))
        return SHAPE_FLAT;
    return sides[AFTER]->shape == SHAPE_TREE && sides[BEFORE]->shape == SHAPE_TREE ? SHAPE_TREE
                                                                                   : SHAPE_REDRAWN;
}

struct pairing pairing_of(const struct tree *const sides[SIDE_COUNT], long double scale)
{
    struct pairing pairing = {.profile = profile_new()};
    struct profile *profile = pairing.profile;
    struct costs costs[SIDE_COUNT];
    struct draft draft;
    describe(profile, sides);
    match_frames(&pairing, sides);
    draft_init(&draft, SIDE_COUNT);
    add_side(&draft, AFTER, sides[AFTER], pairing.frames[AFTER], 1);
    add_side(&draft, BEFORE, sides[BEFORE], pairing.frames[BEFORE], scale);
    draft_finish(&draft, &profile->frames, AFTER, &profile->nodes, costs);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct metric *metric = sides[side]->metric;
        if (tree_is_one_level(sides[side]))
            costs_total_from_selfs(&costs[side], profile->nodes.count);
        VEC_PUSH(profile->metrics,
                 (struct metric){.name = profile_text(profile, str_of(metric->name)),
                                 .about = profile_text(profile, str_of(metric->about)),
                                 .unit = metric->unit,
                                 .fidelity = MAX(sides[AFTER]->metric->fidelity,
                                                 sides[BEFORE]->metric->fidelity),
                                 .samples = NO_ID,
                                 .costs = costs[side]});
    }
    pairing.tree = xmalloc(1, sizeof *pairing.tree);
    *pairing.tree = (struct tree){.study = study_new(profile),
                                  .profile = profile,
                                  .metric = &profile->metrics.at[AFTER],
                                  .nodes = profile->nodes,
                                  .costs = costs[AFTER],
                                  .baseline = costs[BEFORE],
                                  .shape = shape_of_both(sides)};
    const char *app = sides[AFTER]->study->app;
    pairing.tree->study->app = app ? xstrdup(app) : NULL;
    return pairing;
}

void pairing_free(struct pairing *pairing)
{
    if (pairing->tree)
        study_free(pairing->tree->study);
    tree_free(pairing->tree);
    profile_free(pairing->profile);
    free(pairing->frames[AFTER]);
    free(pairing->frames[BEFORE]);
    *pairing = (struct pairing){0};
}
