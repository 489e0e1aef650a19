/* Writes a profile. Its frames, nodes and metrics each take one unbroken range of ids. */
#include <endian.h>
#include <time.h>

#include "src/analysis/callers.h"
#include "src/analysis/functions.h"
#include "src/analysis/names.h"
#include "src/model/graph.h"
#include "src/store/save_pieces.h"

static void save_header(const struct saver *saver, const char *name)
{
    const struct profile *profile = saver->profile;
    char now[32];
    struct tm parts;
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    struct insert rows = insert_into(saver->store, "profile",
                                     "id, name, source, format, fidelity, imported_at, "
                                     "first_frame, last_frame, first_node, last_node");
    insert_integer(&rows, saver->id);
    insert_string(&rows, name);
    insert_string(&rows, profile->source);
    insert_string(&rows, profile->format);
    insert_string(&rows, fidelity_name(profile->metrics.at[profile->primary].fidelity));
    insert_string(&rows, now);
    insert_integer(&rows, saver->first_frame);
    insert_integer(&rows, saver->first_frame + (int64_t)profile->frames.count - 1);
    insert_integer(&rows, saver->first_node);
    insert_integer(&rows, saver->first_node + profile->nodes.count - 1);
    insert_end(&rows);
}

struct meta_rows {
    struct insert rows;
    int64_t profile;
    size_t count;
};

static struct insert *start_meta(struct meta_rows *meta, const char *kind, const char *key)
{
    start_row(&meta->rows, meta->profile, meta->count++);
    insert_string(&meta->rows, kind);
    insert_string(&meta->rows, key);
    return &meta->rows;
}

static void save_meta(const struct saver *saver)
{
    const struct profile *profile = saver->profile;
    struct meta_rows meta = {
        insert_into(saver->store, "meta", "profile_id, position, kind, key, value"), saver->id, 0};
    for (size_t i = 0; i < profile->meta.count; i++)
        insert_string(start_meta(&meta, "field", profile->meta.at[i].key),
                      profile->meta.at[i].value);
    for (size_t i = 0; i < profile->tags.count; i++)
        insert_string(start_meta(&meta, "tag", profile->tags.at[i].key), profile->tags.at[i].value);
    for (size_t i = 0; i < profile->counts.count; i++)
        insert_integer(start_meta(&meta, "count", profile->counts.at[i].key),
                       profile->counts.at[i].value);
    for (size_t i = 0; i < profile->warnings.count; i++)
        insert_string(start_meta(&meta, "warning", ""), profile->warnings.at[i]);
    for (size_t i = 0; i < profile->notes.count; i++)
        insert_string(start_meta(&meta, "note", ""), profile->notes.at[i]);
    insert_end(&meta.rows);
}

static void save_frames(const struct saver *saver)
{
    struct insert rows =
        insert_into(saver->store, "frame", "id, kind, name, module, package, file");
    for (uint32_t id = 0; id < saver->profile->frames.count; id++) {
        const struct frame *frame = &saver->profile->frames.at[id];
        insert_integer(&rows, frame_id(saver, id));
        insert_integer(&rows, frame->kind);
        insert_string(&rows, frame->name);
        insert_text_or_null(&rows, str_of(frame->module));
        insert_text_or_null(&rows, frame->kind == FRAME_FUNCTION ? name_split(frame->name).package
                                                                 : STR(""));
        insert_text_or_null(&rows, str_of(frame->file));
    }
    insert_end(&rows);
}

/* `second` is the node's total, or its own part of that. */
static void insert_share(struct insert *rows, struct share share, int64_t second)
{
    insert_integer(rows, share.self);
    insert_integer(rows, second);
    insert_integer(rows, share.calls ? share.calls : UNKNOWN);
    if (share.rounding > 0)
        insert_real(rows, share.rounding);
    else
        insert_integer(rows, UNKNOWN);
}

struct ancestor {
    uint32_t last, thread;
    int64_t depth; /* among functions; -1 for the root and for threads */
};

static void save_nodes(const struct saver *saver)
{
    const struct profile *profile = saver->profile;
    const struct nodes *nodes = &profile->nodes;
    const struct costs *costs = &profile->metrics.at[profile->primary].costs;
    bool *outermost = nodes_outermost(nodes, profile->frames.count);
    VEC(struct ancestor) path = {0};
    VEC_PUSH(path, (struct ancestor){nodes->count, NO_ID, -1});
    struct insert rows = insert_into(
        saver->store, "node",
        "id, parent_id, last_id, depth, frame_id, thread_id, flags, self, total, calls, rounding");
    for (uint32_t node = 0; node < nodes->count; node++) {
        while (VEC_LAST(path).last < node)
            path.count--;
        struct ancestor here = VEC_LAST(path);
        here.last = nodes->last[node];
        if (profile_is_thread(profile, node))
            here.thread = nodes->frame[node];
        else if (node != ROOT)
            here.depth++;
        VEC_PUSH(path, here);
        insert_integer(&rows, UNKNOWN); /* the next id, which SQLite appends without a search */
        insert_integer(&rows, node == ROOT ? UNKNOWN : saver->first_node + nodes->parent[node]);
        insert_integer(&rows, saver->first_node + here.last);
        insert_integer(&rows, here.depth < 0 ? UNKNOWN : here.depth);
        insert_integer(&rows, frame_id(saver, nodes->frame[node]));
        insert_integer(&rows, frame_id(saver, here.thread));
        insert_integer(&rows, nodes->flags[node] | (outermost[node] ? STORED_OUTERMOST : 0));
        insert_share(&rows, costs_share_if_exact(costs, node), costs->total[node]);
    }
    insert_end(&rows);
    free(path.at);
    free(outermost);
}

/* Only what each node adds is stored, which for most nodes is nothing. Loading sums the totals. */
static void save_node_values(const struct saver *saver, int64_t metric_id,
                             const struct metric *metric)
{
    const struct nodes *nodes = &saver->profile->nodes;
    struct insert rows =
        insert_into(saver->store, "node_value", "metric_id, node_id, self, own, calls, rounding");
    for (uint32_t node = 0; node < nodes->count; node++) {
        struct share share = metric->fidelity == FIDELITY_EXACT
                                 ? costs_share_if_exact(&metric->costs, node)
                                 : costs_share(&metric->costs, nodes, node);
        if (!share.self && !share.own && !share.calls && !(share.rounding > 0))
            continue;
        insert_integer(&rows, metric_id);
        insert_integer(&rows, saver->first_node + node);
        insert_share(&rows, share, share.own);
    }
    insert_end(&rows);
}

static void save_functions(const struct saver *saver, int64_t metric_id, const struct tree *tree)
{
    function_list functions = functions_of(tree);
    struct insert rows =
        insert_into(saver->store, "frame_stat", "metric_id, frame_id, self, total, calls, flags");
    for (size_t i = 0; i < functions.count; i++) {
        const struct function *function = &functions.at[i];
        insert_integer(&rows, metric_id);
        insert_integer(&rows, frame_id(saver, function->frame));
        insert_integer(&rows, function->cost.self);
        insert_integer(&rows, function->cost.total);
        insert_integer(&rows, function->cost.calls);
        insert_integer(&rows, function->flags);
    }
    insert_end(&rows);
    free(functions.at);
}

/* By caller and then callee, as the table's key is. The caller frees it. */
static uint32_t *order_of_links(const link_list *links, uint32_t frame_count)
{
    uint32_t *keys = xmalloc(links->count, sizeof *keys);
    for (size_t i = 0; i < links->count; i++)
        keys[i] = links->at[i].edge.callee;
    struct groups by_callee = groups_by_key(keys, links->count, frame_count);
    for (size_t i = 0; i < links->count; i++)
        keys[i] = links->at[by_callee.at[i]].edge.caller;
    struct groups by_caller = groups_by_key(keys, links->count, frame_count);
    for (size_t i = 0; i < links->count; i++)
        keys[i] = by_callee.at[by_caller.at[i]];
    groups_free(&by_caller);
    groups_free(&by_callee);
    return keys;
}

/* A call graph's edges are stored as the file gave them, for they are loaded again. */
static void save_edges(const struct saver *saver, int64_t metric_id, const struct tree *tree)
{
    link_list links = links_of(tree, NULL);
    for (size_t i = 0; tree_follows_graph(tree) && i < links.count; i++)
        links.at[i].edge.total = tree->metric->edges.at[i].total;
    uint32_t *order = order_of_links(&links, (uint32_t)tree_frame_count(tree));
    struct insert rows =
        insert_into(saver->store, "edge", "metric_id, caller_id, callee_id, total, calls, flags");
    for (size_t i = 0; i < links.count; i++) {
        const struct link *link = &links.at[order[i]];
        insert_integer(&rows, metric_id);
        insert_integer(&rows, frame_id(saver, link->edge.caller));
        insert_integer(&rows, frame_id(saver, link->edge.callee));
        insert_integer(&rows, link->edge.total);
        insert_integer(&rows, link->edge.calls);
        insert_integer(&rows, link->flags);
    }
    insert_end(&rows);
    free(order);
    free(links.at);
}

static void save_spreads(const struct saver *saver, int64_t metric_id, const struct metric *metric)
{
    struct insert rows = insert_into(
        saver->store, "spread",
        "metric_id, frame_id, calls, min, median, p95, p99, max, slowest_thread_id, slowest_start");
    struct insert tallies =
        insert_into(saver->store, "spread_tally", "metric_id, frame_id, entries");
    VEC(uint64_t) entries = {0};
    for (uint32_t frame = 0; frame < metric->spreads.count; frame++) {
        const struct spread *spread = &metric->spreads.at[frame];
        struct spread_figures figures = spread_figures(spread, NULL);
        if (!figures.calls)
            continue;
        const int64_t values[] = {metric_id,
                                  frame_id(saver, frame),
                                  figures.calls,
                                  figures.min,
                                  figures.median,
                                  figures.p95,
                                  figures.p99,
                                  figures.max,
                                  frame_id(saver, figures.slowest_thread),
                                  figures.slowest_start};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            insert_integer(&rows, values[i]);
        entries.count = 0;
        for (size_t i = 0; i < spread->durations.count; i++)
            VEC_PUSH(entries, htole64(spread->durations.at[i]));
        insert_integer(&tallies, metric_id);
        insert_integer(&tallies, frame_id(saver, frame));
        insert_blob(&tallies,
                    (struct str){(const char *)entries.at, entries.count * sizeof *entries.at});
    }
    free(entries.at);
    insert_end(&tallies);
    insert_end(&rows);
}

static void save_frame_types(const struct saver *saver, int64_t metric_id,
                             const struct metric *metric)
{
    struct insert rows = insert_into(saver->store, "frame_type",
                                     "metric_id, frame_id, type, position, thread_id, samples");
    for (uint32_t frame = 0; frame < metric->frame_types.count; frame++) {
        const struct tally *tally = &metric->frame_types.at[frame];
        for (size_t i = 0; i < tally->count; i++) {
            struct tally_entry entry = tally_entry(tally, i);
            insert_integer(&rows, metric_id);
            insert_integer(&rows, frame_id(saver, frame));
            start_row(&rows, entry.bucket, i);
            insert_integer(&rows, frame_id(saver, entry.thread));
            insert_integer(&rows, entry.count);
        }
    }
    insert_end(&rows);
}

static void save_metric(const struct saver *saver, uint32_t index)
{
    const struct metric *metric = &saver->profile->metrics.at[index];
    int64_t id = saver->first_metric + index;
    struct insert rows = insert_into(
        saver->store, "metric",
        "id, profile_id, name, unit, is_primary, fidelity, about, lacks_total, samples_id, total");
    insert_integer(&rows, id);
    insert_integer(&rows, saver->id);
    insert_string(&rows, metric->name);
    insert_string(&rows, unit_name(metric->unit));
    insert_integer(&rows, index == saver->profile->primary);
    insert_string(&rows, fidelity_name(metric->fidelity));
    insert_string(&rows, metric->about);
    insert_integer(&rows, metric->lacks_total);
    insert_integer(&rows,
                   metric->samples == NO_ID ? UNKNOWN : saver->first_metric + metric->samples);
    insert_integer(&rows, metric->costs.total[ROOT]);
    insert_end(&rows);

    if (index != saver->profile->primary)
        save_node_values(saver, id, metric);
    struct study *study = study_new(saver->profile);
    struct tree *tree = tree_of(study, index, NULL, TREE_OF_FUNCTIONS);
    save_functions(saver, id, tree);
    if (index == saver->profile->primary || tree_follows_graph(tree))
        save_edges(saver, id, tree);
    tree_free(tree);
    study_free(study);
    save_spreads(saver, id, metric);
    save_frame_types(saver, id, metric);
}

static void save_messages(const struct saver *saver)
{
    struct insert rows = insert_into(
        saver->store, "message",
        "profile_id, position, type, sender, receiver, count, bytes, total_latency, max_latency");
    for (size_t i = 0; i < saver->profile->messages.count; i++) {
        const struct message *message = &saver->profile->messages.at[i];
        start_row(&rows, saver->id, i);
        insert_string(&rows, message->type);
        insert_string(&rows, message->sender);
        insert_string(&rows, message->receiver);
        insert_integer(&rows, message->count);
        insert_integer(&rows, message->bytes);
        insert_integer(&rows, message->total_latency);
        insert_integer(&rows, message->max_latency);
    }
    insert_end(&rows);
}

static void save_variables(const struct saver *saver)
{
    struct insert rows = insert_into(
        saver->store, "variable",
        "profile_id, position, name, container, updates, min, max, last, mean, integral");
    for (size_t i = 0; i < saver->profile->variables.count; i++) {
        const struct variable *variable = &saver->profile->variables.at[i];
        const double values[] = {variable->min, variable->max, variable->last, variable->mean,
                                 variable->integral};
        start_row(&rows, saver->id, i);
        insert_string(&rows, variable->name);
        insert_string(&rows, variable->container);
        insert_integer(&rows, variable->updates);
        for (size_t v = 0; v < COUNT_OF(values); v++)
            insert_real(&rows, values[v]);
    }
    insert_end(&rows);
}

static void save_events(const struct saver *saver)
{
    struct insert rows = insert_into(
        saver->store, "event", "profile_id, position, type, value, container, count, first, last");
    for (size_t i = 0; i < saver->profile->events.count; i++) {
        const struct event *event = &saver->profile->events.at[i];
        start_row(&rows, saver->id, i);
        insert_string(&rows, event->type);
        insert_string(&rows, event->value);
        insert_string(&rows, event->container);
        insert_integer(&rows, event->count);
        insert_integer(&rows, event->first);
        insert_integer(&rows, event->last);
    }
    insert_end(&rows);
}

static int64_t next_id(struct store *store, const char *sql)
{
    int64_t last = db_integer(store, sql, 0);
    if (last >= 0 && last < INT64_MAX / 2)
        return last + 1;
    db_fail(store, "the database is damaged: an id is out of range");
    return 0;
}

bool store_save(struct store *store, const struct profile *profile, const char *name)
{
    if (db_find_profile(store, name))
        return db_fail(store,
                       "a profile is already named '%s'; choose another with --name, or remove it",
                       name);
    struct saver saver = {.store = store, .profile = profile};
    saver.id = next_id(store, "SELECT max(id) FROM profile");
    saver.first_frame = next_id(store, "SELECT max(id) FROM frame");
    saver.first_node = next_id(store, "SELECT max(id) FROM node");
    saver.first_metric = next_id(store, "SELECT max(id) FROM metric");
    save_header(&saver, name);
    save_meta(&saver);
    save_frames(&saver);
    save_nodes(&saver);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        save_metric(&saver, i);
    save_messages(&saver);
    save_variables(&saver);
    save_events(&saver);
    save_pieces(&saver);
    return !store->diag->failed;
}
