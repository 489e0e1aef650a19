#include "src/export/stacks.h"

#include <math.h>

#include "src/report/header.h"

enum { MOST_FRAMES = 1000000000 };

uint64_t stacks_size(const struct nodes *nodes, const struct costs *columns, size_t column_count)
{
    uint32_t *depths = nodes_depths(nodes);
    uint64_t size = 0;
    for (uint32_t node = 1; node < nodes->count; node++)
        size += stacks_has_self(columns, column_count, node) ? depths[node] : 0;
    free(depths);
    return size;
}

bool stacks_fit(struct export_job *job, uint64_t size)
{
    return size <= MOST_FRAMES ||
           diag_fail(job->diag,
                     "this format repeats the callers of every stack, which here makes %s frames, "
                     "and the limit is %s; try --collapse-recursion, or --to speedscope",
                     format_count((int64_t)size).text, format_count(MOST_FRAMES).text);
}

const char *stacks_caveat(const struct tree *tree)
{
    static const char *const sentences[FIDELITY_COUNT] = {
        [FIDELITY_SAMPLED] = "values come from a sample of the events",
        [FIDELITY_ROUNDED] = "values are rounded as the profiler printed them",
        [FIDELITY_INFERRED] = "the nesting is inferred from rounded values, and the output has no "
                              "mark for a guessed caller",
        [FIDELITY_ESTIMATED] = "the input is a call graph, so paths are estimated and may never "
                               "have run",
        [FIDELITY_FLAT] = "the input is a flat list, so each function is written with its self "
                          "cost and no callers",
    };
    return sentences[tree->metric->fidelity];
}

void stacks_note_fidelity(struct export_job *job, const struct tree *tree)
{
    if (stacks_caveat(tree))
        diag_warn(&job->notes, "%s", stacks_caveat(tree));
    double selfs = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        selfs += fraction_of(tree->costs.self[node], tree_total(tree));
    if (selfs > 0 && fabs(selfs - 1) > 0.01)
        diag_warn(&job->notes,
                  "the self costs, which are what is written, add up to %s of the total",
                  format_percent(selfs).text);
    if (header_collapsed_key(tree))
        diag_warn(&job->notes, "some rows were exported collapsed, so their self cost includes "
                               "callees that the input leaves out");
}
