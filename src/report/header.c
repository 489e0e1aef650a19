#include "src/report/header.h"

#include "src/report/findings_text.h"

char *header_total(const struct tree *tree)
{
    const struct metric *metric = tree->metric;
    int64_t whole = metric->costs.total[ROOT];
    bool part = tree_total(tree) != whole && !tree->baseline.total;
    return xformat("%s %s%s%s", metric->name, format_value(tree_total(tree), metric->unit).text,
                   part ? " of " : "", part ? format_value(whole, metric->unit).text : "");
}

const char *header_fidelity(const struct tree *tree)
{
    static const char *const phrases[FIDELITY_COUNT] = {
        [FIDELITY_EXACT] = "",
        [FIDELITY_SAMPLED] = "from a sample of the events",
        [FIDELITY_ROUNDED] = "values rounded as printed",
        [FIDELITY_INFERRED] = "nesting inferred (~ marks a guess)",
        [FIDELITY_ESTIMATED] = "estimated from a call graph (~)",
        [FIDELITY_FLAT] = "flat list (no call tree)",
    };
    if (tree->metric->fidelity == FIDELITY_ESTIMATED && tree->shape == SHAPE_FLAT_SELF)
        return "call graph";
    if (tree->metric->fidelity == FIDELITY_ESTIMATED && tree_follows_graph(tree))
        return "call graph: paths are estimated (~)";
    return phrases[tree->metric->fidelity];
}

static bool has_collapsed_rows(const struct tree *tree)
{
    for (uint32_t node = 1; tree->metric->fidelity != FIDELITY_EXACT && node < tree->nodes.count;
         node++)
        if (tree->nodes.flags[node] & NODE_COLLAPSED)
            return true;
    return false;
}

static const char collapsed_key[] = "[+] marks a row that was exported collapsed: its self "
                                    "includes callees that the file leaves out.";

/* NULL unless a window had to be rounded. The caller frees it. */
static char *describe_rounding(const struct tree *tree)
{
    struct axis axis = tree->profile->divisions.axis;
    if (!tree->filter.by_time)
        return NULL;
    struct window asked = tree->filter.asked, used = axis_round(axis, asked);
    if (used.from == asked.from && (used.until == asked.until || asked.until >= axis.end))
        return NULL;
    return xformat(
        "A database keeps time in steps of %s, so the window is rounded outwards, to %s until %s.",
        format_value(axis.step, UNIT_NS).text, format_exact_time(MAX(used.from, 0)).text,
        used.until == INT64_MAX ? "the end" : format_exact_time(used.until).text);
}

void json_put_texts(struct json_writer *json, const char *key, const text_list *texts)
{
    json_put_array(json, key);
    for (size_t i = 0; i < texts->count; i++)
        json_put_text(json, NULL, texts->at[i]);
    json_end_array(json);
}

/* A database has the notes on its lines, which a file gives only when its lines are read. */
static bool note_applies(const struct tree *tree, const char *note)
{
    bool applies = !strstr(note, "by line");
    for (uint32_t node = 1; !applies && node < tree->nodes.count; node++)
        applies = tree_site(tree, tree->nodes.frame[node]) != NULL;
    return applies;
}

static void put_common_keys(struct json_writer *json, const struct tree *tree)
{
    json_put_text(json, "format", tree->profile->format);
    json_put_text(json, "metric", tree->metric->name);
    json_put_text(json, "unit", unit_name(tree->metric->unit));
    json_put_integer(json, "total", tree_total(tree));
    json_put_text(json, "fidelity", fidelity_name(tree->metric->fidelity));
    json_put_texts(json, "warnings", &tree->profile->warnings);
    char *rounding = describe_rounding(tree);
    json_put_array(json, "notes");
    for (size_t i = 0; i < tree->profile->notes.count; i++)
        if (note_applies(tree, tree->profile->notes.at[i]))
            json_put_text(json, NULL, tree->profile->notes.at[i]);
    if (rounding)
        json_put_text(json, NULL, rounding);
    json_end_array(json);
    free(rounding);
}

static void print_reading_options(const struct profile *profile, struct strbuf *out)
{
    static const char *const narrowing[] = {"--from", "--until", "--state-type"};
    for (size_t i = 0; i < profile->meta.count; i++)
        for (size_t n = 0; n < COUNT_OF(narrowing); n++)
            if (strcmp(profile->meta.at[i].key, narrowing[n]) == 0) {
                strbuf_printf(out, " %s ", narrowing[n]);
                text_append_shell_word(out, profile->meta.at[i].value);
            }
}

char *header_selection(const struct tree *tree, const struct selection *selection)
{
    struct strbuf flags = {0};
    print_reading_options(tree->profile, &flags);
    selection_print(selection, &flags);
    char *text = xstrdup(flags.count ? flags.at + 1 : "");
    free(flags.at);
    return text;
}

const char *header_collapsed_key(const struct tree *tree)
{
    return has_collapsed_rows(tree) ? collapsed_key : NULL;
}

void report_header(struct report *report, const struct tree *tree,
                   const struct selection *selection)
{
    if (report->json)
        put_common_keys(report->json, tree);
    char *total = header_total(tree);
    const char *fidelity = header_fidelity(tree);
    char *title = xformat("%s  %s  %s%s%s", tree->profile->source, tree->profile->format, total,
                          *fidelity ? "  " : "", fidelity);
    report_title(report, title);
    char *flags = header_selection(tree, selection);
    if (*flags)
        report_sentence(report, TONE_PLAIN, "with %s", flags);
    if (selection_has(selection, TRANSFORM_MINE)) {
        char *own_code = describe_own_code(tree);
        report_sentence(report, TONE_FAINT, "%s", own_code);
        if (report->json)
            json_put_text(report->json, "own_code", own_code);
        free(own_code);
    }
    char *rounding = describe_rounding(tree);
    if (rounding)
        report_sentence(report, TONE_DOUBT, "%s", rounding);
    free(rounding);
    if (has_collapsed_rows(tree))
        report_sentence(report, TONE_FAINT, "%s", collapsed_key);
    free(flags);
    free(title);
    free(total);
}

#define LOST_NESTING                                                                               \
    "The text lost its nesting, which is inferred from its rounded values: ~ marks a "             \
    "guessed caller, or a self cost that depends on one."

text_list header_caveats(const struct tree *tree)
{
    static const char *const sentences[FIDELITY_COUNT] = {
        [FIDELITY_ROUNDED] =
            "Values are as the profiler printed them, so sums agree only to their last digit.",
        [FIDELITY_INFERRED] = LOST_NESTING " An XML export would be exact.",
        [FIDELITY_ESTIMATED] = "The file is a call graph: functions and their direct calls are as "
                               "recorded, but longer paths are apportioned (~) and may never have "
                               "run.",
        [FIDELITY_FLAT] = "The file is a flat list with no callers, so tree views show one level.",
    };
    text_list caveats = {0};
    if (tree->metric->fidelity == FIDELITY_INFERRED && strcmp(tree->profile->format, "rules") == 0)
        VEC_PUSH(caveats, LOST_NESTING); /* nothing is known of that tool's exports */
    else if (sentences[tree->metric->fidelity])
        VEC_PUSH(caveats, sentences[tree->metric->fidelity]);
    for (size_t i = 0; i < tree->profile->notes.count; i++)
        if (note_applies(tree, tree->profile->notes.at[i]))
            VEC_PUSH(caveats, tree->profile->notes.at[i]);
    for (size_t i = 0; i < tree->profile->warnings.count; i++)
        VEC_PUSH(caveats, tree->profile->warnings.at[i]);
    return caveats;
}
