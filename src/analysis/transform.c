#include "src/analysis/transform.h"

#include <assert.h>

#include "src/analysis/names.h"
#include "src/analysis/rebuild.h"
#include "src/analysis/stacks.h"
#include "src/base/pattern.h"

const char *transform_flag(enum transform_kind kind)
{
    static const char *const flags[] = {
        "focus",    "drop", "hide", "collapse", "hide-file", "hide-module", "collapse-recursion",
        "group-by", "mine", "busy"};
    return flags[kind];
}

struct frame_search {
    const struct tree *tree;
    enum transform_kind kind;
    bool *matches;
};

static bool module_matches(const struct profile *profile, const char *module,
                           struct pattern *pattern, struct diag *diag)
{
    bool found = pattern_match(pattern, str_of(module), diag);
    for (size_t i = 0; !found && i < profile->modules.count; i++)
        found = strcmp(profile->modules.at[i].key, module) == 0 &&
                pattern_match(pattern, str_of(profile->modules.at[i].value), diag);
    return found;
}

static bool mark_frames(void *context, struct pattern *pattern, struct diag *diag)
{
    const struct frame_search *search = context;
    struct strbuf shown = {0};
    bool found = false;
    for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(search->tree) && !diag->failed; id++) {
        const struct frame *frame = tree_frame(search->tree, id);
        struct str subject =
            search->kind == TRANSFORM_HIDE_FILE ? frame_source(frame) : str_of(frame->name);
        if (frame->kind == FRAME_THREAD)
            continue;
        if (search->kind < TRANSFORM_HIDE_FILE && pattern_is_as_shown(pattern) &&
            *frame_place(frame)) {
            strbuf_truncate(&shown, 0);
            strbuf_printf(&shown, "%s (%s)", frame->name, frame_place(frame));
            subject = strbuf_str(&shown);
        }
        found |= search->matches[id] =
            search->kind == TRANSFORM_HIDE_MODULE
                ? *frame->module &&
                      module_matches(search->tree->profile, frame->module, pattern, diag)
                : (subject.len || search->kind != TRANSFORM_HIDE_FILE) &&
                      pattern_match(pattern, subject, diag);
    }
    free(shown.at);
    return found;
}

static bool *search_frames(const struct tree *tree, struct transform transform, unsigned flags,
                           struct diag *diag)
{
    struct frame_search search = {tree, transform.kind,
                                  xcalloc(tree_frame_count(tree), sizeof(bool))};
    pattern_search(transform.argument, flags, mark_frames, &search, diag);
    if (!diag->failed)
        return search.matches;
    free(search.matches);
    return NULL;
}

bool *frames_matching(const struct tree *tree, const char *text, bool any_case, struct diag *diag)
{
    return search_frames(tree, (struct transform){TRANSFORM_FOCUS, text},
                         any_case ? PATTERN_ANY_CASE : PATTERN_PLAIN, diag);
}

static bool any_node_matches(const struct nodes *nodes, const bool *matches)
{
    for (uint32_t node = 1; node < nodes->count; node++)
        if (matches[nodes->frame[node]])
            return true;
    return false;
}

static struct tree *apply_verdict(const struct tree *tree, struct transform transform,
                                  bool *matched, struct diag *diag)
{
    static const enum verdict by_kind[] = {VERDICT_FOCUS,    VERDICT_DROP, VERDICT_HIDE,
                                           VERDICT_COLLAPSE, VERDICT_HIDE, VERDICT_HIDE};
    enum verdict verdict = by_kind[transform.kind];
    bool *matches = search_frames(tree, transform, PATTERN_PLAIN, diag);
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

/* A function with no class or package stands for itself. `latest` is often the group again. */
static uint32_t group_of(struct frame_table *frames, uint32_t id, const char *level,
                         uint32_t *latest)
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
    if (group.len && !(*latest && str_is(group, frames->at[*latest].name)))
        *latest = frames_intern(frames, FRAME_FUNCTION, group, STR(""), STR(""));
    return group.len ? *latest : id;
}

static struct tree *apply_groups(const struct tree *tree, const char *level)
{
    struct frame_table *frames = &tree->study->frames;
    uint32_t *groups = xcalloc(frames->count, sizeof *groups);
    struct interner places = {0};
    VEC(uint32_t) copies = {0};
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        groups[tree->nodes.frame[node]] = NO_ID;
    /* In the order of their ids, which is that of their names in memory. */
    for (uint32_t frame = 1, count = (uint32_t)frames->count, latest = 0; frame < count; frame++) {
        if (!groups[frame])
            continue;
        const struct site *site = tree_site(tree, frame);
        uint32_t number = frames->at[frame].site - 1;
        groups[frame] = group_of(frames, frame, level, &latest);
        if (!site)
            continue;
        /* Two members can share a line, where one was inlined. */
        struct site place = {groups[frame], site->line, site->file};
        uint32_t id = intern(&places, (struct str){(const char *)&place, sizeof place});
        if (id >= copies.count)
            VEC_PUSH(copies, frames_at_site(frames, groups[frame], number));
        groups[frame] = copies.at[id];
    }
    interner_free(&places);
    free(copies.at);
    struct tree *result = rebuild(tree, &(struct plan){.groups = groups});
    result->spreads_hold = false;
    if (tree_is_one_level(tree))
        result->shape = SHAPE_FLAT_SELF; /* the members' totals may overlap */
    free(groups);
    return result;
}

static struct tree *apply_mine(const struct tree *tree)
{
    uint8_t *verdicts = xmalloc(tree_frame_count(tree), sizeof *verdicts);
    for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
        verdicts[frame] = tree_owner(tree, frame) == OWNER_USER ? VERDICT_KEEP : VERDICT_HIDE;
    struct standing *stacks = stacks_of(tree);
    struct tree *result = rebuild(tree, &(struct plan){.verdicts = verdicts, .stacks = stacks});
    free(stacks);
    free(verdicts);
    return result;
}

static struct tree *apply_busy(const struct tree *tree)
{
    struct standing *stacks = stacks_of(tree);
    struct tree *result = rebuild(tree, &(struct plan){.stacks = stacks, .drop_idle = true});
    result->spreads_hold &= tree_total(result) == tree_total(tree);
    free(stacks);
    return result;
}

struct tree *transform_apply(const struct tree *tree, struct transform transform, bool *matched,
                             struct diag *diag)
{
    assert(tree->shape != SHAPE_GRAPH);
    bool hides = transform.kind == TRANSFORM_HIDE || transform.kind == TRANSFORM_HIDE_FILE ||
                 transform.kind == TRANSFORM_HIDE_MODULE || transform.kind == TRANSFORM_MINE;
    if (tree_is_one_level(tree) && (hides || transform.kind == TRANSFORM_COLLAPSE)) {
        diag_fail(diag, "--%s needs a call tree, and this is a flat list; --drop removes rows",
                  transform_flag(transform.kind));
        return NULL;
    }
    struct tree *result;
    if (transform.kind == TRANSFORM_GROUP_BY)
        result = apply_groups(tree, transform.argument);
    else if (transform.kind == TRANSFORM_COLLAPSE_RECURSION)
        result = rebuild(tree, &(struct plan){.collapse_recursion = true});
    else if (transform.kind == TRANSFORM_MINE)
        result = apply_mine(tree);
    else if (transform.kind == TRANSFORM_BUSY)
        result = apply_busy(tree);
    else
        result = apply_verdict(tree, transform, matched, diag);
    *matched |= transform.kind >= TRANSFORM_COLLAPSE_RECURSION;
    if (!result)
        return NULL;
    bool same_calls = hides || transform.kind == TRANSFORM_COLLAPSE_RECURSION;
    if (tree->shape >= SHAPE_UNFOLDED)
        result->shape = MAX(tree->shape, same_calls ? SHAPE_REDRAWN_SAME_CALLS : SHAPE_REDRAWN);
    return result;
}
