#include "src/report/findings_text.h"

#include "src/analysis/names.h"
#include "src/analysis/stacks.h"
#include "src/base/pattern.h"

enum { PLACES_NAMED = 3, LONGEST_PLACE = 30 };

static void append_word(struct strbuf *out, const char *before, char *word)
{
    strbuf_puts(out, before);
    text_append_shell_word(out, word);
    free(word);
}

/* Its brief name, without parameters, templates or a place. */
static struct str stem_of(const struct frame *frame)
{
    struct str name = name_split(frame->name).brief;
    size_t plain = strcspn(name.ptr, "(<[");
    return plain && name.ptr[plain - 1] != '.' ? str_trim((struct str){name.ptr, plain}) : name;
}

/* As "read" is of "read_header". Namesakes and overloads do not count. */
static bool is_part_of_another(const struct tree *tree, struct str stem)
{
    char *text = str_dup(stem);
    bool found = false;
    for (uint32_t id = 0; id < tree_frame_count(tree) && !found; id++) {
        const struct frame *other = tree_frame(tree, id);
        found = other->kind != FRAME_THREAD && strstr(other->name, text) &&
                !str_is(stem_of(other), text);
    }
    free(text);
    return found;
}

/* Short, with its dots left as they are, unless that would bring up other functions. */
static char *pattern_for(const struct tree *tree, const struct frame *frame)
{
    struct str name = stem_of(frame);
    if (*name.ptr == '-' || *name.ptr == '[' || is_part_of_another(tree, name))
        return pattern_for_exactly(frame->name);
    struct strbuf out = {0};
    for (size_t i = 0; i < name.len; i++)
        strbuf_printf(&out, strchr("\\^$|?*+()[]{}", name.ptr[i]) ? "\\%c" : "%c", name.ptr[i]);
    return strbuf_take(&out);
}

/* The command that shows a finding's evidence, without its inputs; or NULL. The caller frees it. */
static char *finding_command(const struct finding *finding, const struct tree *tree,
                             const struct selection *selection)
{
    const struct profile *profile = tree->profile;
    struct strbuf out = {0};
    struct selection chosen = *selection;
    if (window_is_set(finding->window)) {
        strbuf_puts(&out, "tree");
        chosen.by_time = true;
        chosen.window = finding->window;
    } else if (finding->thread != NO_ID) {
        strbuf_puts(&out, "threads");
    } else if (finding->label.key) {
        char *value = pattern_for_exactly(finding->label.value);
        append_word(&out, "summary --where ", xformat("%s=%s", finding->label.key, value));
        free(value);
    } else if (finding->frame != NO_ID) {
        append_word(&out, finding->line && !finding->line_is_start ? "lines " : "calls ",
                    pattern_for(tree, tree_frame(tree, finding->frame)));
        chosen.by_label = NULL;
    } else {
        return NULL;
    }

    if (finding->metric != &profile->metrics.at[profile->primary])
        append_word(&out, " --metric ", xstrdup(finding->metric->name));
    selection_print(&chosen, &out);
    return strbuf_take(&out);
}

struct listing {
    const struct tree *tree;
    const struct selection *selection;
};

static void fill_finding(const void *context, const void *item, struct row *row)
{
    const struct listing *listing = context;
    const struct finding *finding = item;
    bool timed = window_is_set(finding->window);
    char *command =
        finding->kind ? finding_command(finding, listing->tree, listing->selection) : NULL;
    row_text(row, "kind", NULL, finding->kind);
    row_text(row, "function", NULL,
             finding->frame == NO_ID ? NULL : tree_frame(listing->tree, finding->frame)->name);
    row_text(row, "text", NULL, finding->text);
    row_text(row, "file", NULL, finding->file);
    row_value(row, "line", NULL, finding->line ? (int64_t)finding->line : UNKNOWN, UNIT_COUNT);
    row_value(row, "from", NULL, timed ? finding->window.from : UNKNOWN, UNIT_NS);
    row_value(row, "until", NULL, timed ? finding->window.until : UNKNOWN, UNIT_NS);
    row_text(row, "command", NULL, command ? row_own(row, command) : NULL);
}

void report_findings(struct report *report, const finding_list *findings, const struct tree *tree,
                     const struct selection *selection)
{
    if (!report_is_for_people(report)) {
        struct listing listing = {tree, selection};
        report_table(report, "findings", TABLE_EXTRA, TABLE_OF(*findings, fill_finding, &listing));
        return;
    }
    if (findings->count)
        report_heading(report, "Findings");
    for (size_t i = 0; i < findings->count; i++) {
        char *command = finding_command(&findings->at[i], tree, selection);
        report_item(report, findings->at[i].text);
        if (command)
            report_command(report, command);
        free(command);
    }
}

char *describe_own_code(const struct tree *tree)
{
    own_place_list places = own_places(tree);
    struct strbuf text = {0};
    strbuf_puts(&text, !places.count      ? "No code here was taken for your own"
                       : tree->study->app ? "Your own code is "
                                          : "Your own code is taken to be ");
    for (size_t i = 0; i < MIN(places.count, PLACES_NAMED); i++) {
        strbuf_puts(&text, !i ? "" : i + 1 == places.count ? " and " : ", ");
        text_append_clipped(&text, str_of(places.at[i].name), LONGEST_PLACE);
    }
    if (places.count > PLACES_NAMED)
        strbuf_printf(&text, " and %s more",
                      format_count((int64_t)places.count - PLACES_NAMED).text);
    strbuf_puts(&text, tree->study->app ? "." : "; --app REGEX corrects that.");
    own_places_free(&places);
    return strbuf_take(&text);
}

char *describe_idle(const struct tree *whole, const struct tree *busy)
{
    return xformat(
        "Idle threads, %s of the total, are set aside. Shares are of the other %s.",
        format_percent(fraction_of(tree_total(whole) - tree_total(busy), tree_total(whole))).text,
        format_value(tree_total(busy), busy->metric->unit).text);
}
