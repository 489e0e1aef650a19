#include "src/analysis/transform.h"

#include <assert.h>

#include "src/analysis/names.h"
#include "src/analysis/rebuild.h"
#include "src/base/pattern.h"

const char *transform_flag(enum transform_kind kind)
{
    static const char *const flags[] = {"focus",   "drop", "hide", "collapse", "collapse-recursion",
                                        "group-by"};
    return flags[kind];
}

bool *frames_matching(const struct tree *tree, const char *text, bool any_case, struct diag *diag)
{
    struct pattern *pattern =
        pattern_compile(text, any_case ? PATTERN_ANY_CASE : PATTERN_PLAIN, diag);
    if (!pattern)
        return NULL;
    bool *matches = xcalloc(tree_frame_count(tree), sizeof *matches);
    for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(tree) && !diag->failed; id++) {
        const struct frame *frame = tree_frame(tree, id);
        matches[id] =
            frame->kind != FRAME_THREAD && pattern_match(pattern, str_of(frame->name), diag);
    }
    pattern_free(pattern);
    if (!diag->failed)
        return matches;
    free(matches);
    return NULL;
}

static bool any_node_matches(const struct nodes *nodes, const bool *matches)
{
    for (uint32_t node = 1; node < nodes->count; node++)
        if (matches[nodes->frame[node]])
            return true;
    return false;
}

static struct tree *apply_verdict(const struct tree *tree, const char *pattern,
                                  enum verdict verdict, bool *matched, struct diag *diag)
{
    bool *matches = frames_matching(tree, pattern, false, diag);
    if (!matches)
        return NULL;
    *matched |=
        any_node_matches(&tree->nodes, matches) || any_node_matches(&tree->profile->nodes, matches);
    uint8_t *verdicts = xmalloc(tree_frame_count(tree), sizeof *verdicts);
    for (size_t frame = 0; frame < tree_frame_count(tree); frame++)
        verdicts[frame] = (uint8_t)(matches[frame] ? verdict : VERDICT_KEEP);
    struct tree *result =
        rebuild(tree, &(struct plan){.verdicts = verdicts, .focusing = verdict == VERDICT_FOCUS});
    result->spreads_hold &= verdict != VERDICT_DROP;
    free(verdicts);
    free(matches);
    return result;
}

/* A function with no class or package stands for itself. */
static uint32_t group_of(struct frame_table *frames, uint32_t id, const char *level)
{
    struct frame frame = frames->at[id];
    if (frame.kind != FRAME_FUNCTION)
        return id;

    struct str group = *frame.module ? str_of(frame.module) : frame_source(&frame);
    if (strcmp(level, "module") != 0) {
        struct name_parts parts = name_split(frame.name);
        group = strcmp(level, "package") == 0 && parts.package.len ? parts.package : parts.class;
    } else if (!group.len) {
        return frames_marker(frames, "[no module]");
    }
    return group.len ? frames_intern(frames, FRAME_FUNCTION, group, STR(""), STR("")) : id;
}

static struct tree *apply_groups(const struct tree *tree, const char *level)
{
    struct frame_table *frames = &tree->study->frames;
    uint32_t *groups = xcalloc(frames->count, sizeof *groups);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t frame = tree->nodes.frame[node];
        if (groups[frame])
            continue;
        uint32_t site = frames->at[frame].site;
        groups[frame] = group_of(frames, frame, level);
        if (site)
            groups[frame] = frames_at_site(frames, groups[frame], site - 1);
    }
    struct tree *result = rebuild(tree, &(struct plan){.groups = groups});
    result->spreads_hold = false;
    if (tree_is_one_level(tree))
        result->shape = SHAPE_FLAT_SELF; /* the members' totals may overlap */
    free(groups);
    return result;
}

struct tree *transform_apply(const struct tree *tree, struct transform transform, bool *matched,
                             struct diag *diag)
{
    static const enum verdict verdicts[] = {VERDICT_FOCUS, VERDICT_DROP, VERDICT_HIDE,
                                            VERDICT_COLLAPSE};
    assert(tree->shape != SHAPE_GRAPH);
    if (tree_is_one_level(tree) &&
        (transform.kind == TRANSFORM_HIDE || transform.kind == TRANSFORM_COLLAPSE)) {
        diag_fail(diag, "--%s needs a call tree, and this is a flat list; --drop removes rows",
                  transform_flag(transform.kind));
        return NULL;
    }
    struct tree *result;
    if (transform.kind == TRANSFORM_GROUP_BY)
        result = apply_groups(tree, transform.argument);
    else if (transform.kind == TRANSFORM_COLLAPSE_RECURSION)
        result = rebuild(tree, &(struct plan){.collapse_recursion = true});
    else
        result = apply_verdict(tree, transform.argument, verdicts[transform.kind], matched, diag);
    *matched |= transform.kind >= TRANSFORM_COLLAPSE_RECURSION;
    if (!result)
        return NULL;
    bool same_calls =
        transform.kind == TRANSFORM_HIDE || transform.kind == TRANSFORM_COLLAPSE_RECURSION;
    if (tree->shape >= SHAPE_UNFOLDED)
        result->shape = MAX(tree->shape, same_calls ? SHAPE_REDRAWN_SAME_CALLS : SHAPE_REDRAWN);
    return result;
}
