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

struct thread_search {
    const struct profile *profile;
    bool *chosen;
};

static bool mark_threads(void *context, struct pattern *pattern, struct diag *diag)
{
    const struct thread_search *search = context;
    const struct nodes *nodes = &search->profile->nodes;
    const struct frame_table *frames = &search->profile->frames;
    bool found = false;
    for (uint32_t node = ROOT; (node = next_thread(nodes, frames, node)) < nodes->count;) {
        const struct frame *thread = &frames->at[nodes->frame[node]];
        char *label = thread_label(thread);
        if (search->chosen[nodes->frame[nodes->parent[node]]] ||
            pattern_match(pattern, str_of(thread->name), diag) ||
            pattern_match(pattern, str_of(label), diag))
            found = search->chosen[nodes->frame[node]] = true;
        free(label);
    }
    return found;
}

bool *threads_matching(const struct profile *profile, const char *text, bool *matched,
                       struct diag *diag)
{
    struct thread_search search = {profile, xcalloc(profile->frames.count, sizeof(bool))};
    *matched |= pattern_search(text, PATTERN_PLAIN, mark_threads, &search, diag);
    return search.chosen;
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
    sign = sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
    return sign ? sign : frame_compare(&frames[a->slowest], &frames[b->slowest]);
}

static uint32_t family_of(struct interner *families, const char *name)
{
    struct strbuf stem = {0};
    for (; *name; name++)
        if (!is_digit(*name))
            strbuf_putc(&stem, *name);
    uint32_t family = intern(families, strbuf_str(&stem));
    free(stem.at);
    return family;
}

struct weighing {
    const struct tree *tree;
    imbalance_list rows;
    uint32_t *place; /* by frame, its latest row, from 1 */
    struct thread_sums sums;
    VEC(struct share_of_row {
        uint32_t row;
        int64_t self;
    }) shares;
};

static void weigh_peers(struct weighing *work, const thread_list *peers)
{
    struct imbalance blank = {.among = (int64_t)peers->count, .busiest = peers->at[0].total};
    size_t first = work->rows.count;

    work->shares.count = 0;
    for (size_t t = 0; t < peers->count; t++) {
        sum_thread(work->tree, peers->at[t].node, &work->sums);
        for (size_t i = 0; i < work->sums.frames.count; i++) {
            uint32_t frame = blank.frame = work->sums.frames.at[i];
            int64_t self = work->sums.self[frame];
            if (work->place[frame] <= first) {
                VEC_PUSH(work->rows, blank);
                work->place[frame] = (uint32_t)work->rows.count;
            }
            struct imbalance *row = &work->rows.at[work->place[frame] - 1];
            row->sum += self;
            row->mean = (double)row->sum / (double)peers->count;
            row->threads++;
            if (self > row->max) {
                row->max = self;
                row->slowest = peers->at[t].frame;
            }
            if (self >= row->max - row->max / 5)
                VEC_PUSH(work->shares, (struct share_of_row){work->place[frame] - 1, self});
        }
    }
    for (size_t i = 0; i < work->shares.count; i++) {
        struct imbalance *row = &work->rows.at[work->shares.at[i].row];
        row->alike += work->shares.at[i].self >= row->max - row->max / 5;
    }
}

/*
 * A thread that is not given a name has its parent's, as MPI's helpers have their rank's. It is
 * known by its small cost, none of which is in the function that the busiest thread has most in.
 */
static bool is_helper(const struct tree *tree, const struct thread_cost *thread,
                      const struct thread_cost *busiest)
{
    if (!tree_frame(tree, thread->frame)->has_namesake || thread->total >= busiest->total / 20)
        return false;
    for (uint32_t node = thread->node; node <= tree->nodes.last[thread->node]; node++)
        if (tree->nodes.frame[node] == busiest->hottest && tree->costs.total[node])
            return false;
    return true;
}

peer_groups peers_among(const struct tree *tree, const thread_list *threads)
{
    struct interner names = {0};
    peer_groups families = {0};
    for (size_t i = 0; i < threads->count; i++) {
        uint32_t family = family_of(&names, tree_frame(tree, threads->at[i].frame)->name);
        VEC_EXTEND(families, (size_t)family + 1);
        VEC_PUSH(families.at[family], threads->at[i]);
    }
    interner_free(&names);
    return families;
}

imbalance_list imbalance_of(const struct tree *tree, const thread_list *threads)
{
    peer_groups families = peers_among(tree, threads);
    struct weighing work = {.tree = tree,
                            .place = xcalloc(tree_frame_count(tree), sizeof *work.place),
                            .sums.self = xcalloc(tree_frame_count(tree), sizeof *work.sums.self)};
    VEC_RESERVE(work.rows, 1);
    for (size_t i = 0; i < families.count; i++) {
        thread_list peers = {0};
        for (size_t t = 0; t < families.at[i].count; t++)
            if (!is_helper(tree, &families.at[i].at[t], families.at[i].at))
                VEC_PUSH(peers, families.at[i].at[t]);
        if (peers.count > 1)
            weigh_peers(&work, &peers);
        free(peers.at);
        free(families.at[i].at);
    }
    free(families.at);
    free(work.sums.self);
    free(work.sums.frames.at);
    free(work.shares.at);
    free(work.place);
    qsort_r(work.rows.at, work.rows.count, sizeof *work.rows.at, compare_imbalance,
            tree_frames(tree));
    return work.rows;
}
