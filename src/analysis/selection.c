#include "src/analysis/selection.h"

#include "src/analysis/rebuild.h"
#include "src/analysis/threads.h"
#include "src/base/text.h"

bool selection_apply(const struct selection *selection, struct study *study, struct tree_form form,
                     struct selected *out, struct diag *diag)
{
    const struct profile *profile = study->profile;
    *out = (struct selected){.matched = xcalloc(selection->transforms.count + 1, sizeof(bool))};
    uint32_t metric = selection_metric(profile, selection->metric, diag);
    out->matched[0] = !selection->thread;
    if (selection->thread)
        out->threads = threads_matching(profile, selection->thread, &out->matched[0], diag);
    if (diag->failed)
        return false;
    if (selection->transforms.count && form.graph == GRAPH_KEPT)
        form.graph = GRAPH_UNFOLDED;
    out->tree = tree_of(study, metric, out->threads, form);
    for (size_t i = 0; out->tree && i < selection->transforms.count; i++) {
        struct tree *next =
            transform_apply(out->tree, selection->transforms.at[i], &out->matched[i + 1], diag);
        tree_free(out->tree);
        out->tree = next;
    }
    if (out->tree && form.threads == THREADS_SPLIT) {
        struct tree *split = rebuild(out->tree, &(struct plan){.split_by_thread = true});
        tree_free(out->tree);
        out->tree = split;
    }
    return out->tree != NULL;
}

bool selection_check(const struct selection *selection, const struct selected *inputs, size_t count,
                     struct diag *diag)
{
    for (size_t step = 0; step <= selection->transforms.count; step++) {
        bool matched = false;
        for (size_t i = 0; i < count; i++)
            matched |= inputs[i].matched[step];
        if (matched)
            continue;
        if (!step)
            return diag_fail(diag, "--thread '%s' matches no thread; `proftree threads` lists them",
                             selection->thread);
        const struct transform *transform = &selection->transforms.at[step - 1];
        return diag_fail(diag, "--%s '%s' matches no function", transform_flag(transform->kind),
                         transform->argument);
    }
    return true;
}

void selected_free(struct selected *selected)
{
    tree_free(selected->tree);
    free(selected->threads);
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
    if (selection->thread)
        print_flag(out, "thread", selection->thread);
    for (size_t i = 0; i < selection->transforms.count; i++)
        print_flag(out, transform_flag(selection->transforms.at[i].kind),
                   selection->transforms.at[i].argument);
}
