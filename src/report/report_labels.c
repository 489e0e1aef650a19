#include "src/report/cost_tables.h"
#include "src/report/on_pieces.h"

void fill_label(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct label_cost *label = item;
    enum tone heat = label->value ? heat_of(label->total, tree_total(tree)) : TONE_FAINT;
    row_bar(row, label->total, tree_total(tree), heat);
    row_percent(row, "total%", label->total, tree_total(tree))->tone = heat;
    row_value(row, NULL, "total", label->total, tree->metric->unit);
    row_text(row, "key", "key", label->key);
    row_text(row, "value", NULL, label->value);
    row_value(row, "total", NULL, label->total, tree->metric->unit);
    struct cell *value = row_name(row, NULL, "value", NULL);
    value->text = label->value ? label->value : "(none)";
    value->tone = label->value ? TONE_PLAIN : TONE_FAINT;
}

void report_labels(struct report *report, const struct tree *tree, size_t limit)
{
    label_list labels = labels_of(tree, NULL);
    size_t all = labels.count, rank = 0;
    const char *key = NULL;
    labels.count = 0;
    for (size_t i = 0; i < all; i++) {
        rank = labels.at[i].key == key ? rank + 1 : 0;
        key = labels.at[i].key;
        if (!limit || rank < limit)
            labels.at[labels.count++] = labels.at[i];
    }
    report_gap(report);
    if (all || !report_is_for_people(report))
        report_table(report, "labels", TABLE_MAIN, TABLE_OF(labels, fill_label, tree));
    else
        report_sentence(report, TONE_PLAIN, "None of this cost has a label.");
    if (labels.count < all)
        report_sentence(report, TONE_FAINT, "%s of %s rows, %zu to a key; --limit 0 shows all.",
                        format_count((int64_t)labels.count).text, format_count((int64_t)all).text,
                        limit);
    free(labels.at);
}
