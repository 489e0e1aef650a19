#include "src/analysis/selection.h"

#include "src/analysis/absent.h"
#include "src/analysis/labels.h"
#include "src/analysis/ownership.h"
#include "src/analysis/rebuild.h"
#include "src/analysis/threads.h"
#include "src/base/pattern.h"
#include "src/base/text.h"

struct label_search {
    const struct divisions *divisions;
    const char *key;
    bool *passes;
};

static bool mark_labels(void *context, struct pattern *pattern, struct diag *diag)
{
    const struct label_search *search = context;
    bool found = false;
    for (size_t i = 0; i < search->divisions->labels.count && !diag->failed; i++) {
        struct label label = search->divisions->labels.at[i];
        found |= search->passes[i] = strcmp(label.key, search->key) == 0 &&
                                     pattern_match(pattern, str_of(label.value), diag);
    }
    return found;
}

static void apply_where(const struct divisions *divisions, const char *where, bool *sets,
                        bool *matched, struct diag *diag)
{
    struct str rest = str_of(where);
    char *key = str_dup(str_cut(&rest, '='));
    struct label_search search = {divisions, key, xcalloc(divisions->labels.count, sizeof(bool))};
    *matched = pattern_search(rest.ptr, PATTERN_PLAIN, mark_labels, &search, diag);
    uint32_t *label_of = labels_by_set(divisions, key);
    for (size_t set = 0; set < divisions->sets.count; set++)
        sets[set] &= label_of[set] != NO_ID && search.passes[label_of[set]];
    free(label_of);
    free(search.passes);
    free(key);
}

static struct filter make_filter(const struct selection *selection, const struct profile *profile,
                                 uint32_t metric, struct selected *out, struct diag *diag)
{
    const struct divisions *divisions = &profile->divisions;
    bool *matched = out->matched + 1 + selection->transforms.count;
    out->matched[0] = !selection->thread;
    if (selection->thread)
        out->threads = threads_matching(profile, selection->thread, &out->matched[0], diag);
    if ((selection->wheres.count || selection->by_label) && profile->predates_pieces)
        absent_fail(profile, &profile->metrics.at[metric], NEED_LABELS, diag);
    if (selection->wheres.count)
        out->sets =
            memset(xmalloc(divisions->sets.count, sizeof(bool)), true, divisions->sets.count);
    for (size_t i = 0; i < selection->wheres.count; i++)
        apply_where(divisions, selection->wheres.at[i], out->sets, matched++, diag);
    *matched = !selection->by_label;
    for (size_t i = 0; i < divisions->labels.count && !*matched; i++)
        *matched = strcmp(divisions->labels.at[i].key, selection->by_label) == 0;

    struct filter filter = {.threads = out->threads, .sets = out->sets};
    if (selection->by_time && !profile->metrics.at[metric].pieces.timed)
        absent_fail(profile, &profile->metrics.at[metric], NEED_WINDOW, diag);
    else if (selection->by_time)
        filter_set_window(&filter, divisions->axis, selection->window);
    return filter;
}

/* A call graph is transformed as an estimated tree, on which no piece has a place. */
static bool check_graph(const struct selection *selection, const struct metric *metric,
                        struct tree_form form, struct diag *diag)
{
    if (fidelity_is_one_level(metric->fidelity) && selection->by_label)
        return diag_fail(diag,
                         "--by-label needs a call tree, and '%s' has none; choose with --where",
                         metric->name);
    if (metric->fidelity != FIDELITY_ESTIMATED || !selection->transforms.count ||
        !(form.by_line || form.follows_pieces || selection->wheres.count))
        return true;
    return diag_fail(diag, "a call graph has no stacks, so its %s cannot follow --%s",
                     form.by_line ? "lines" : "labels",
                     transform_flag(selection->transforms.at[0].kind));
}

static void replace_tree(struct selected *out, struct tree *next)
{
    tree_free(out->tree);
    out->tree = next;
}

bool selection_apply(const struct selection *selection, struct study *study, struct tree_form form,
                     struct selected *out, struct diag *diag)
{
    const struct profile *profile = study->profile;
    *out = (struct selected){.matched = xcalloc(selection_steps(selection), sizeof(bool))};
    uint32_t metric = selection_metric(profile, selection->metric, diag);
    if (diag->failed)
        return false;
    out->matched[selection_steps(selection) - 1] = study_set_app(study, selection->app, diag);
    struct filter filter = make_filter(selection, profile, metric, out, diag);
    if (diag->failed || !check_graph(selection, &profile->metrics.at[metric], form, diag))
        return false;
    bool adds_leaves = selection->by_label && !form.follows_pieces && !form.by_line;
    form.follows_pieces |= adds_leaves;
    if (selection->transforms.count && form.graph == GRAPH_KEPT)
        form.graph = GRAPH_UNFOLDED;
    out->tree = tree_of(study, metric, &filter, form);
    for (size_t i = 0; out->tree && i < selection->transforms.count; i++)
        replace_tree(out, transform_apply(out->tree, selection->transforms.at[i],
                                          &out->matched[i + 1], diag));
    if (out->tree && adds_leaves)
        replace_tree(out, labels_as_leaves(out->tree, selection->by_label));
    if (out->tree && form.threads == THREADS_SPLIT)
        replace_tree(out, rebuild(out->tree, &(struct plan){.split_by_thread = true}));
    return out->tree != NULL;
}

static bool fail_step(const struct selection *selection, size_t step, struct diag *diag)
{
    if (!step--)
        return diag_fail(diag, "--thread '%s' matches no thread; `proftree threads` lists them",
                         selection->thread);
    if (step + 2 == selection_steps(selection))
        return diag_fail(diag, "--app '%s' matches no function, module or file", selection->app);
    if (step < selection->transforms.count)
        return diag_fail(diag, "--%s '%s' matches no function",
                         transform_flag(selection->transforms.at[step].kind),
                         selection->transforms.at[step].argument);
    step -= selection->transforms.count;
    bool is_where = step < selection->wheres.count;
    return diag_fail(diag, "--%s '%s' matches no label; `proftree labels` lists them",
                     is_where ? "where" : "by-label",
                     is_where ? selection->wheres.at[step] : selection->by_label);
}

bool selection_check(const struct selection *selection, const struct selected *inputs, size_t count,
                     struct diag *diag)
{
    for (size_t step = 0; step < selection_steps(selection); step++) {
        bool matched = false;
        for (size_t i = 0; i < count; i++)
            matched |= inputs[i].matched[step];
        if (!matched)
            return fail_step(selection, step, diag);
    }
    return true;
}

void selected_free(struct selected *selected)
{
    tree_free(selected->tree);
    free(selected->threads);
    free(selected->sets);
    free(selected->matched);
    *selected = (struct selected){0};
}

static void print_flag(struct strbuf *out, const char *flag, const char *argument)
{
    strbuf_printf(out, " --%s%s", flag, argument ? " " : "");
    if (argument)
        text_append_shell_word(out, argument);
}

void selection_print(const struct selection *selection, struct strbuf *out)
{
    if (selection->by_time && selection->window.from > 0)
        print_flag(out, "from", format_exact_time(selection->window.from).text);
    if (selection->by_time && selection->window.until != INT64_MAX)
        print_flag(out, "until", format_exact_time(selection->window.until).text);
    if (selection->thread)
        print_flag(out, "thread", selection->thread);
    for (size_t i = 0; i < selection->wheres.count; i++)
        print_flag(out, "where", selection->wheres.at[i]);
    if (selection->app)
        print_flag(out, "app", selection->app);
    if (selection->by_label)
        print_flag(out, "by-label", selection->by_label);
    for (size_t i = 0; i < selection->transforms.count; i++)
        print_flag(out, transform_flag(selection->transforms.at[i].kind),
                   selection->transforms.at[i].argument);
}
