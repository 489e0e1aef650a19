/* What a profile is, apart from its tree. */
#include "src/report/on_one_profile.h"

/* One line of `info`, in the shape that suits a CSV. */
struct fact {
    const char *kind, *key;
    const char *text; /* or NULL for the number */
    int64_t number;
};

typedef VEC(struct fact) fact_list;

static void fill_fact(const void *context, const void *item, struct row *row)
{
    const struct fact *fact = item;
    (void)context;
    row_text(row, "kind", NULL, fact->kind);
    row_text(row, "key", "", fact->key ? fact->key : "");
    row_text(row, NULL, "",
             fact->text ? fact->text : row_own(row, xstrdup(format_count(fact->number).text)));
    if (fact->text)
        row_text(row, "value", NULL, fact->text);
    else
        row_value(row, "value", NULL, fact->number, UNIT_COUNT);
}

static void add_pairs(fact_list *facts, const char *kind, const pair_list *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        VEC_PUSH(*facts, (struct fact){kind, pairs->at[i].key, pairs->at[i].value, 0});
}

static void add_counts(fact_list *facts, const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    const struct nodes *nodes = &profile->nodes;
    bool *seen = xcalloc(profile->frames.count, sizeof *seen);
    int64_t functions = 0, threads = 0;
    for (uint32_t node = 1; node < nodes->count; node++) {
        *(profile_is_thread(profile, node) ? &threads : &functions) += !seen[nodes->frame[node]];
        seen[nodes->frame[node]] = true;
    }
    free(seen);
    const struct count own[] = {
        {"nodes", nodes->count - 1 - threads}, {"functions", functions}, {"threads", threads}};
    for (size_t i = 0; i < COUNT_OF(own) + profile->counts.count; i++) {
        const struct count *count =
            i < COUNT_OF(own) ? &own[i] : &profile->counts.at[i - COUNT_OF(own)];
        VEC_PUSH(*facts, (struct fact){"count", count->key, NULL, count->value});
    }
}

/* A key that comes more than once keeps all its values, joined. */
static void put_facts(struct json_writer *json, const char *key, const fact_list *facts,
                      const char *kind)
{
    struct interner written = {0};
    json_put_object(json, key);
    for (size_t i = 0; i < facts->count; i++) {
        const struct fact *fact = &facts->at[i];
        size_t before = written.keys.count;
        if (strcmp(fact->kind, kind) != 0 || intern(&written, str_of(fact->key)) < before)
            continue;
        struct strbuf joined = {0};
        for (size_t j = i; fact->text && j < facts->count; j++)
            if (facts->at[j].kind == fact->kind && strcmp(facts->at[j].key, fact->key) == 0)
                strbuf_printf(&joined, "%s%s", j > i ? "; " : "", facts->at[j].text);
        if (fact->text)
            json_put_text(json, fact->key, strbuf_text(&joined));
        else
            json_put_integer(json, fact->key, fact->number);
        free(joined.at);
    }
    json_end_object(json);
    interner_free(&written);
}

static void fill_metric(const void *context, const void *item, struct row *row)
{
    const struct profile *profile = context;
    const struct metric *metric = item;
    bool primary = metric == &profile->metrics.at[profile->primary];
    row_text(row, "name", "metric", metric->name);
    row_text(row, "unit", NULL, unit_name(metric->unit));
    row_value(row, "total", "total", metric->costs.total ? metric->costs.total[ROOT] : 0,
              metric->unit);
    row_text(row, "fidelity", "fidelity", fidelity_name(metric->fidelity));
    row_flag(row, "primary", primary);
    row_flag(row, "has_calls", metric->costs.calls);
    row_text(row, "about", NULL, metric->about);
    row_text(row, NULL, "",
             row_own(row, xformat("%s%s", primary ? "(default) " : "",
                                  metric->about ? metric->about : "")));
}

void report_info(struct report *report, const struct tree *tree, size_t limit)
{
    const struct profile *profile = tree->profile;
    fact_list facts = {0};
    add_pairs(&facts, "field", &profile->meta);
    add_pairs(&facts, "tag", &profile->tags);
    add_counts(&facts, tree);
    if (report->json) {
        json_put_text(report->json, "source", profile->source);
        put_facts(report->json, "meta", &facts, "field");
        put_facts(report->json, "tags", &facts, "tag");
        put_facts(report->json, "counts", &facts, "count");
    }
    text_list caveats = header_caveats(tree);
    for (size_t i = 0; report->style == STYLE_CSV && i < profile->metrics.count; i++)
        VEC_PUSH(facts, (struct fact){"metric", profile->metrics.at[i].name, NULL,
                                      profile->metrics.at[i].costs.total[ROOT]});
    for (size_t i = 0; report->style == STYLE_CSV && i < caveats.count; i++)
        VEC_PUSH(facts, (struct fact){"caveat", "", caveats.at[i], 0});
    report_gap(report);
    report_table(report, NULL, TABLE_MAIN, TABLE_OF(facts, fill_fact, NULL));
    report_gap(report);
    report_table(report, "metrics", TABLE_EXTRA, TABLE_OF(profile->metrics, fill_metric, profile));
    report_trace_tables(report, profile, limit);
    if (caveats.count)
        report_heading(report, "Caveats");
    for (size_t i = 0; i < caveats.count; i++)
        report_item(report, caveats.at[i]);
    free(caveats.at);
    free(facts.at);
}
