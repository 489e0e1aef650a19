#include "src/store/save_pieces.h"

#include "src/analysis/labels.h"
#include "src/analysis/lines.h"
#include "src/analysis/slowest.h"
#include "src/analysis/timeline.h"
#include "src/store/blocks.h"

static void insert_pair(struct insert *rows, const struct saver *saver, size_t position,
                        const char *key, const char *value)
{
    start_row(rows, saver->id, position);
    insert_string(rows, key);
    insert_string(rows, value);
}

static void save_modules(const struct saver *saver)
{
    const pair_list *modules = &saver->profile->modules;
    struct insert rows = insert_into(saver->store, "module", "profile_id, position, name, path");
    for (size_t i = 0; i < modules->count; i++)
        insert_pair(&rows, saver, i, modules->at[i].key, modules->at[i].value);
    insert_end(&rows);
}

static void save_divisions(const struct saver *saver)
{
    const struct divisions *divisions = &saver->profile->divisions;
    struct insert rows = insert_into(saver->store, "division", "profile_id, step, start, finish");
    insert_integer(&rows, saver->id);
    insert_integer(&rows, divisions->axis.step);
    insert_integer(&rows, divisions->axis.from);
    insert_integer(&rows, divisions->axis.end);
    insert_end(&rows);

    rows = insert_into(saver->store, "site", "profile_id, position, frame_id, file, line");
    for (size_t i = 0; i < divisions->sites.count; i++) {
        start_row(&rows, saver->id, i);
        insert_integer(&rows, frame_id(saver, divisions->sites.at[i].frame));
        insert_string(&rows, divisions->sites.at[i].file);
        insert_integer(&rows, divisions->sites.at[i].line);
    }
    insert_end(&rows);

    rows = insert_into(saver->store, "label", "profile_id, position, key, value");
    for (size_t i = 0; i < divisions->labels.count; i++)
        insert_pair(&rows, saver, i, divisions->labels.at[i].key, divisions->labels.at[i].value);
    insert_end(&rows);
    blocks_save_divisions(saver->store, saver->id, divisions);
}

static void save_slow_calls(const struct saver *saver, int64_t metric_id,
                            const struct pieces *pieces)
{
    const struct profile *profile = saver->profile;
    uint32_t *threads = threads_by_node(profile);
    struct insert rows = insert_into(
        saver->store, "slow_call",
        "metric_id, position, frame_id, thread_id, start, duration, trail, label_set, is_last");
    for (size_t i = 0; i < pieces->slow.count; i++) {
        const struct slow_call *call = &pieces->slow.at[i];
        uint32_t node = trail_node(&profile->divisions, call->trail);
        start_row(&rows, metric_id, i);
        insert_integer(&rows, frame_id(saver, profile->nodes.frame[node]));
        insert_integer(&rows, frame_id(saver, threads[node]));
        insert_integer(&rows, MAX(call->start, UNKNOWN + 1));
        insert_integer(&rows, call->duration);
        insert_integer(&rows, call->trail);
        insert_integer(&rows, call->labels);
        insert_integer(&rows, call->is_last);
    }
    insert_end(&rows);
    free(threads);
}

static void save_line_sums(const struct saver *saver, int64_t metric_id, const struct tree *tree)
{
    line_list lines = lines_of(tree, NULL);
    struct insert rows = insert_into(saver->store, "line_stat",
                                     "metric_id, position, frame_id, file, line, self, total");
    for (size_t i = 0; i < lines.count; i++) {
        const struct line_cost *line = &lines.at[i];
        start_row(&rows, metric_id, i);
        insert_integer(&rows, frame_id(saver, line->function));
        insert_text_or_null(&rows, str_of(line->file));
        insert_integer(&rows, line->line ? line->line : UNKNOWN);
        insert_integer(&rows, line->self);
        insert_integer(&rows, line->total);
    }
    insert_end(&rows);
    free(lines.at);
}

static void save_label_sums(const struct saver *saver, int64_t metric_id, const struct tree *tree)
{
    label_list labels = labels_of(tree, NULL);
    struct insert rows =
        insert_into(saver->store, "label_stat", "metric_id, position, key, value, total");
    for (size_t i = 0; i < labels.count; i++) {
        start_row(&rows, metric_id, i);
        insert_string(&rows, labels.at[i].key);
        insert_text_or_null(&rows, labels.at[i].value ? str_of(labels.at[i].value) : STR(""));
        insert_integer(&rows, labels.at[i].total);
    }
    insert_end(&rows);
    free(labels.at);
}

static void save_bin_sums(const struct saver *saver, int64_t metric_id, const struct tree *tree)
{
    struct timeline *timeline = timeline_new(tree, MAX_BINS);
    uint32_t *leaders = timeline_leaders(timeline);
    struct insert rows =
        insert_into(saver->store, "bin_stat", "metric_id, start, step, total, frame_id");
    for (uint32_t i = 0; i < timeline->count; i++) {
        if (!timeline->totals[i])
            continue;
        insert_integer(&rows, metric_id);
        insert_integer(&rows, timeline->start + i * timeline->step);
        insert_integer(&rows, timeline->step);
        insert_integer(&rows, timeline->totals[i]);
        insert_integer(&rows, frame_id(saver, leaders[i]));
    }
    insert_end(&rows);
    free(leaders);
    timeline_free(timeline);
}

static void save_metric(const struct saver *saver, struct study *study, uint32_t index)
{
    const struct metric *metric = &saver->profile->metrics.at[index];
    const struct pieces *pieces = &metric->pieces;
    int64_t id = saver->first_metric + index;
    struct insert rows =
        insert_into(saver->store, "metric_division", "metric_id, timed, counts_calls, of_waits");
    insert_integer(&rows, id);
    insert_integer(&rows, pieces->timed);
    insert_integer(&rows, pieces->counts_calls);
    insert_integer(&rows, pieces->of_waits);
    insert_end(&rows);
    blocks_save_pieces(saver->store, id, pieces);
    if (pieces->slow.count)
        save_slow_calls(saver, id, pieces);
    if (metric_has_lines(saver->profile, metric)) {
        struct tree *tree = tree_of(study, index, NULL, TREE_BY_LINE);
        save_line_sums(saver, id, tree);
        tree_free(tree);
    }
    if (pieces->list.count) {
        struct tree *tree = tree_of(study, index, NULL, TREE_WITH_PIECES);
        save_label_sums(saver, id, tree);
        if (pieces->timed)
            save_bin_sums(saver, id, tree);
        tree_free(tree);
    }
}

void save_pieces(const struct saver *saver)
{
    save_modules(saver);
    if (saver->profile->predates_pieces)
        return;
    save_divisions(saver);
    struct study *study = study_new(saver->profile);
    for (uint32_t i = 0; i < saver->profile->metrics.count; i++)
        save_metric(saver, study, i);
    study_free(study);
}
