#include "src/analysis/threads.h"

#include "src/base/pattern.h"

char *thread_label(const struct frame *thread)
{
    return thread->has_namesake && *thread->file ? xformat("%s (%s)", thread->name, thread->file)
                                                 : xstrdup(thread->name);
}

/* The next thread node after `node`, skipping whole trees of functions. nodes->count at the end. */
static uint32_t next_thread(const struct nodes *nodes, const struct frame_table *frames,
                            uint32_t node)
{
    for (node++; node < nodes->count && frames->at[nodes->frame[node]].kind != FRAME_THREAD;)
        node = nodes->last[node] + 1;
    return node;
}

bool *threads_matching(const struct profile *profile, const char *text, bool *matched,
                       struct diag *diag)
{
    struct pattern *pattern = pattern_compile(text, PATTERN_PLAIN, diag);
    if (!pattern)
        return NULL;
    const struct nodes *nodes = &profile->nodes;
    bool *chosen = xcalloc(profile->frames.count, sizeof *chosen);
    for (uint32_t node = ROOT;
         (node = next_thread(nodes, &profile->frames, node)) < nodes->count;) {
        const struct frame *thread = &profile->frames.at[nodes->frame[node]];
        char *label = thread_label(thread);
        if (chosen[nodes->frame[nodes->parent[node]]] ||
            pattern_match(pattern, str_of(thread->name), diag) ||
            pattern_match(pattern, str_of(label), diag))
            *matched = chosen[nodes->frame[node]] = true;
        free(label);
    }
    pattern_free(pattern);
    return chosen;
}

/* The self cost of each function on one thread. It is cleared in time with what it held. */
struct thread_sums {
    int64_t *self; /* by frame */
    VEC(uint32_t) frames;
};

static void sum_thread(const struct tree *tree, uint32_t thread, struct thread_sums *sums)
{
    while (sums->frames.count)
        sums->self[sums->frames.at[--sums->frames.count]] = 0;
    FOR_CHILDREN(top, &tree->nodes, thread) {
        if (tree_is_thread(tree, top))
            continue;
        for (uint32_t node = top; node <= tree->nodes.last[top]; node++) {
            uint32_t frame = tree->nodes.frame[node];
            if (tree->costs.self[node] && !sums->self[frame])
                VEC_PUSH(sums->frames, frame);
            sums->self[frame] += tree->costs.self[node];
        }
    }
}

static int compare_threads(const void *left, const void *right, void *frame_table)
{
    const struct thread_cost *a = left, *b = right;
    const struct frame *frames = frame_table;
    if (a->total != b->total)
        return COMPARE(b->total, a->total);
    int sign = strverscmp(frames[a->frame].name, frames[b->frame].name);
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

static void find_hottest(const struct tree *tree, const struct thread_sums *sums,
                         struct thread_cost *thread)
{
    for (size_t i = 0; i < sums->frames.count; i++) {
        uint32_t frame = sums->frames.at[i];
        int sign = COMPARE(sums->self[frame], thread->hottest_self);
        if (sign > 0 || (!sign && frame_compare(tree_frame(tree, frame),
                                                tree_frame(tree, thread->hottest)) < 0)) {
            thread->hottest = frame;
            thread->hottest_self = sums->self[frame];
        }
    }
}

thread_list threads_of(const struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    thread_list threads = {0};
    struct thread_sums sums = {.self = xcalloc(tree_frame_count(tree), sizeof *sums.self)};
    for (uint32_t node = ROOT;
         (node = next_thread(nodes, &tree->study->frames, node)) < nodes->count;) {
        struct thread_cost thread = {.node = node,
                                     .frame = nodes->frame[node],
                                     .container = nodes->frame[nodes->parent[node]]};
        FOR_CHILDREN(top, nodes, node)
            thread.total += tree_is_thread(tree, top) ? 0 : tree->costs.total[top];
        sum_thread(tree, node, &sums);
        find_hottest(tree, &sums, &thread);
        if (thread.total)
            VEC_PUSH(threads, thread);
    }
    free(sums.self);
    free(sums.frames.at);
    if (threads.count)
        qsort_r(threads.at, threads.count, sizeof *threads.at, compare_threads, tree_frames(tree));
    return threads;
}

static int compare_imbalance(const void *left, const void *right, void *frame_table)
{
    const struct imbalance *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE((double)b->max - b->mean, (double)a->max - a->mean);
    sign = sign ? sign : COMPARE(b->sum, a->sum);
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

imbalance_list imbalance_of(const struct tree *tree, const struct thread_cost *threads,
                            size_t count)
{
    imbalance_list list = {0};
    uint32_t *place = xcalloc(tree_frame_count(tree), sizeof *place); /* in the list, from 1 */
    struct thread_sums sums = {.self = xcalloc(tree_frame_count(tree), sizeof *sums.self)};
    VEC_RESERVE(list, 1);
    for (size_t t = 0; t < count; t++) {
        sum_thread(tree, threads[t].node, &sums);
        for (size_t i = 0; i < sums.frames.count; i++) {
            uint32_t frame = sums.frames.at[i];
            if (!place[frame]) {
                VEC_PUSH(list, (struct imbalance){.frame = frame, .among = (int64_t)count});
                place[frame] = (uint32_t)list.count;
            }
            struct imbalance *row = &list.at[place[frame] - 1];
            row->sum += sums.self[frame];
            row->mean = (double)row->sum / (double)count;
            row->threads++;
            if (sums.self[frame] > row->max) {
                row->max = sums.self[frame];
                row->slowest = threads[t].frame;
            }
        }
    }
    free(sums.self);
    free(sums.frames.at);
    free(place);
    qsort_r(list.at, list.count, sizeof *list.at, compare_imbalance, tree_frames(tree));
    return list;
}
