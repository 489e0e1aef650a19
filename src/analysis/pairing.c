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

static bool has_one_format(const struct pairing *pairing)
{
    for (size_t i = 1; i < pairing->count; i++)
        if (strcmp(pairing->runs[i].tree->profile->format, pairing->runs->tree->profile->format) !=
            0)
            return false;
    return true;
}

static void match_frames(struct pairing *pairing)
{
    struct matcher matcher = {.frames = &pairing->profile->frames};
    struct paired_run *end = pairing->runs + pairing->count;
    bool one_format = has_one_format(pairing);
    for (struct paired_run *run = pairing->runs; one_format && run < end; run++)
        for (uint32_t id = 0; id < tree_frame_count(run->tree); id++)
            if (tree_frame(run->tree, id)->has_namesake)
                intern(&matcher.ambiguous, str_of(tree_frame(run->tree, id)->name));
    for (struct paired_run *run = pairing->runs; run < end; run++) {
        run->frames = xcalloc(tree_frame_count(run->tree), sizeof *run->frames);
        for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(run->tree); id++)
            if (!tree_frame(run->tree, id)->original)
                run->frames[id] = match_frame(&matcher, tree_frame(run->tree, id));
    }
    frames_find_namesakes(matcher.frames);
    for (struct paired_run *run = pairing->runs; run < end; run++) {
        uint32_t *map = run->frames;
        for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(run->tree); id++) {
            const struct frame *frame = tree_frame(run->tree, id);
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

static void add_run(struct draft *draft, struct paired_run *run, long double scale)
{
    const struct tree *tree = run->tree;
    const struct nodes *nodes = &tree->nodes;
    uint32_t *target = run->nodes = xcalloc(nodes->count, sizeof *target);
    struct scaled_sum self = {0}, own = {0};
    for (uint32_t node = 1; node < nodes->count; node++) {
        struct share share = costs_share(&tree->costs, nodes, node);
        if (scale != 1) {
            share.self = scaled(&self, share.self, scale);
            share.own = scaled(&own, share.own, scale);
        }
        target[node] =
            draft_child(draft, target[nodes->parent[node]], run->frames[nodes->frame[node]]);
        draft->flags[target[node]] |= nodes->flags[node];
        draft_add(draft, target[node], run->side, share);
    }
}

static void take_means(struct costs *costs, uint32_t nodes, size_t runs)
{
    for (uint32_t node = 0; runs > 1 && node < nodes; node++) {
        costs->self[node] = mean_of(costs->self[node], runs);
        costs->total[node] = mean_of(costs->total[node], runs);
        if (costs->calls)
            costs->calls[node] = mean_of(costs->calls[node], runs);
        if (costs->rounding)
            costs->rounding[node] /= (float)runs;
    }
}

/* Of several runs, notes that differ only in their figures are one. */
static bool are_alike(const char *a, const char *b, bool any_figures)
{
    const char *figure = any_figures ? "0123456789.," : "";
    for (;; a++, b++) {
        a += strspn(a, figure);
        b += strspn(b, figure);
        if (!*a || *a != *b)
            return *a == *b;
    }
}

static bool has_note(const struct profile *profile, const char *note, bool any_figures)
{
    for (size_t i = 0; i < profile->notes.count; i++)
        if (are_alike(profile->notes.at[i], note, any_figures))
            return true;
    return false;
}

static bool all_have_note(const struct pairing *pairing, const char *note)
{
    for (size_t i = 0; i < pairing->count; i++)
        if (!has_note(pairing->runs[i].tree->profile, note, false))
            return false;
    return true;
}

static void add_messages(const struct pairing *pairing, const struct paired_run *run)
{
    struct profile *profile = pairing->profile;
    const struct profile *part = run->tree->profile;
    for (size_t i = 0; i < part->notes.count; i++) {
        const char *note = part->notes.at[i];
        bool several = pairing->counts[run->side] > 1, shared = all_have_note(pairing, note);
        char *text = shared ? xstrdup(note)
                            : xformat("%s%s: %s", run->side == AFTER ? "After" : "Before",
                                      several ? ", for one run" : "", note);
        if (!has_note(profile, text, several && !shared))
            profile_add_text(profile, &profile->notes, text);
        free(text);
    }
    for (size_t i = 0; i < part->warnings.count; i++) {
        char *text = xformat("%s: %s", part->source, part->warnings.at[i]);
        profile_add_text(profile, &profile->warnings, text);
        free(text);
    }
}

static void describe(const struct pairing *pairing)
{
    struct profile *profile = pairing->profile;
    struct strbuf source = {0}, format = {0};
    text_list formats = {0};
    for (size_t i = 0; i < pairing->count; i++) {
        const struct paired_run *run = &pairing->runs[i];
        const struct profile *part = run->tree->profile;
        size_t known = formats.count, runs = pairing->counts[run->side];
        profile_add_text(profile, &formats, part->format);
        if (formats.count > known)
            strbuf_printf(&format, "%s%s", known ? "+" : "", part->format);
        add_messages(pairing, run);
        if (i && run->side == run[-1].side)
            continue;
        strbuf_puts(&source, i ? " against " : "");
        if (runs > 1)
            strbuf_printf(&source, "the mean of %zu runs", runs);
        else
            strbuf_puts(&source, part->name ? part->name : part->source);
    }
    profile->source = profile_text(profile, strbuf_str(&source));
    profile->format = profile_text(profile, strbuf_str(&format));
    free(source.at);
    free(format.at);
    free(formats.at);
}

static enum shape shape_of_all(const struct pairing *pairing)
{
    bool is_flat = false, is_tree = true;
    for (size_t i = 0; i < pairing->count; i++) {
        if (tree_lacks_total(pairing->runs[i].tree))
            return SHAPE_FLAT_SELF;
        is_flat |= tree_is_one_level(pairing->runs[i].tree);
        is_tree &= pairing->runs[i].tree->shape == SHAPE_TREE;
    }
    return is_flat ? SHAPE_FLAT : is_tree ? SHAPE_TREE : SHAPE_REDRAWN;
}

static void lay_runs(struct pairing *pairing, long double scale, struct costs costs[SIDE_COUNT])
{
    struct profile *profile = pairing->profile;
    struct paired_run *end = pairing->runs + pairing->count;
    struct draft draft;
    draft_init(&draft, SIDE_COUNT);
    for (struct paired_run *run = pairing->runs; run < end; run++)
        add_run(&draft, run, run->side == BEFORE ? scale : 1);
    uint32_t *numbers =
        draft_finish_numbered(&draft, &profile->frames, AFTER, &profile->nodes, costs);
    for (struct paired_run *run = pairing->runs; run < end; run++)
        for (uint32_t node = 1; node < run->tree->nodes.count; node++)
            run->nodes[node] = numbers[run->nodes[node]];
    free(numbers);
}

struct pairing pairing_of(const struct paired_run *runs, size_t count, long double scale)
{
    struct pairing pairing = {
        profile_new(), .runs = memcpy(xmalloc(count, sizeof *runs), runs, count * sizeof *runs),
        .count = count};
    struct profile *profile = pairing.profile;
    struct costs costs[SIDE_COUNT];
    enum fidelity fidelity = FIDELITY_EXACT;
    for (size_t i = 0; i < count; i++) {
        pairing.counts[runs[i].side]++;
        fidelity = MAX(fidelity, runs[i].tree->metric->fidelity);
    }
    const struct tree *const sides[SIDE_COUNT] = {runs->tree, runs[count - 1].tree};
    describe(&pairing);
    match_frames(&pairing);
    lay_runs(&pairing, scale, costs);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct metric *metric = sides[side]->metric;
        if (tree_is_one_level(sides[side]))
            costs_total_from_selfs(&costs[side], profile->nodes.count);
        take_means(&costs[side], profile->nodes.count, pairing.counts[side]);
        VEC_PUSH(profile->metrics,
                 (struct metric){.name = profile_text(profile, str_of(metric->name)),
                                 .about = profile_text(profile, str_of(metric->about)),
                                 .unit = metric->unit,
                                 .fidelity = fidelity,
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
                                  .shape = shape_of_all(&pairing)};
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
    for (size_t i = 0; i < pairing->count; i++) {
        free(pairing->runs[i].frames);
        free(pairing->runs[i].nodes);
    }
    free(pairing->runs);
    *pairing = (struct pairing){0};
}
