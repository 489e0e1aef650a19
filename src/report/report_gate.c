#include <math.h>

#include "src/report/caption.h"
#include "src/report/on_several_profiles.h"

/* Not finite if there was no cost before. */
static double percent_of(const struct gate *gate, double cost)
{
    return cost != 0 ? 100 * cost / gate->total.suspect.effect.means[BEFORE].part : 0;
}

static struct interval interval_of(const struct suspect *suspect)
{
    return suspect->risk > 0 ? effect_interval(&suspect->effect, suspect->risk)
                             : (struct interval){effect_change(&suspect->effect), NAN, NAN};
}

static const struct frame *frame_of(const struct gate *gate, uint32_t frame)
{
    return tree_frame(gate->diff->pairing.tree, frame);
}

/* In a call graph only a function's own figures are exact, and only steady runs use those. */
static bool is_estimated(const struct gate *gate)
{
    const struct tree *tree = gate->diff->pairing.runs->tree;
    return tree_is_redrawn(tree) || (tree->shape == SHAPE_UNFOLDED && !gate->is_steady);
}

void append_interval(struct strbuf *text, struct interval interval, double whole, enum unit unit)
{
    const double ends[] = {interval.low, interval.high};
    for (size_t i = 0; interval.low < interval.high && i < COUNT_OF(ends); i++) {
        strbuf_puts(text, i ? " to " : " (");
        if (!isfinite(ends[i]))
            strbuf_puts(text, "no upper limit");
        else if (whole > 0)
            strbuf_printf(text, "%+.1f%%", 100 * ends[i] / whole);
        else
            strbuf_printf(text, "%s%s", ends[i] > 0 ? "+" : "", format_mean(ends[i], unit).text);
        strbuf_puts(text, i ? ")" : "");
    }
}

/* "+12.0% of the old total (+6.1% to +18.3%)" */
static void append_change(struct strbuf *text, const struct gate *gate,
                          const struct suspect *suspect)
{
    struct interval interval = interval_of(suspect);
    double whole = gate->total.suspect.effect.means[BEFORE].part;
    enum unit unit = gate->diff->pairing.tree->metric->unit;
    if (whole > 0)
        strbuf_printf(text, "%s%+.1f%%%s", suspect->frame && is_estimated(gate) ? "~" : "",
                      percent_of(gate, interval.change), suspect->frame ? " of the old total" : "");
    else
        strbuf_printf(text, "+%s", format_mean(interval.change, unit).text);
    append_interval(text, interval, whole, unit);
}

static void append_means(struct strbuf *text, const struct gate *gate, const struct effect *effect)
{
    enum unit unit = gate->diff->pairing.tree->metric->unit;
    strbuf_printf(text, "%s %s %s", format_mean(effect->means[BEFORE].part, unit).text,
                  text_glyph("→", "->"), format_mean(effect->means[AFTER].part, unit).text);
}

static void append_name(struct strbuf *text, const struct gate *gate, uint32_t id)
{
    const struct frame *frame = frame_of(gate, id);
    char *name = caption_brief(frame);
    strbuf_puts(text, name);
    if (frame->thread)
        strbuf_printf(text, " on %s", frame_of(gate, frame->thread)->name);
    free(name);
}

static void append_place(struct strbuf *text, const struct gate *gate,
                         const struct culprit *culprit)
{
    append_name(text, gate, culprit->own);
    if (culprit->file)
        strbuf_printf(text, " at %s:%u", str_basename(str_of(culprit->file)).ptr, culprit->line);
    else if (culprit->line)
        strbuf_printf(text, " at line %u", culprit->line);
}

static void write_culprit(struct report *report, const struct gate *gate,
                          const struct culprit *culprit)
{
    static const char *const reaches[] = {"self cost", "cost with library calls", "total cost"};
    const struct suspect *suspect = &culprit->suspect;
    struct strbuf text = {0};
    append_name(&text, gate, suspect->frame);
    strbuf_printf(&text, ", %s%s: ", reaches[suspect->reach],
                  culprit->is_partial ? " apart from other changes" : "");
    append_change(&text, gate, suspect);
    strbuf_puts(&text, "; measured ");
    append_means(&text, gate, &suspect->effect);
    if (culprit != gate_culprit(gate) && (culprit->own != suspect->frame || culprit->line)) {
        strbuf_puts(&text, ". See ");
        append_place(&text, gate, culprit);
    }
    report_item(report, strbuf_text(&text));
    free(text.at);
}

char *describe_ruling(const struct gate *gate)
{
    const struct culprit *culprit = gate_culprit(gate);
    const char *verb = gate->ruling == RULING_REGRESSED ? "grew" : "fell";
    struct strbuf text = {0};
    strbuf_printf(&text, "%s. ", ruling_name(gate->ruling));
    if (gate->total_decides) {
        strbuf_printf(&text, "The total %s by more than %g%%%s", verb, gate->percent,
                      culprit->own ? ", with the largest part in " : "");
    } else if (culprit) {
        strbuf_printf(&text, "Cost %s by more than %g%% of the old total in ", verb, gate->percent);
        if (culprit->own != culprit->suspect.frame) {
            append_name(&text, gate, culprit->suspect.frame);
            strbuf_puts(&text, "; see ");
        }
    } else if (gate->ruling == RULING_UNCHANGED) {
        strbuf_printf(&text, "No function changed by more than %g%% of the old total",
                      gate->percent);
    } else {
        strbuf_printf(&text,
                      gate->detectable > gate->margin
                          ? "No regression shows, but these runs could miss one of %g%%. "
                          : "The total grew by more than %g%%, but noise could do that. ",
                      gate->percent);
        if (gate->runs_needed)
            strbuf_printf(&text, "About %zu runs a side would settle it", gate->runs_needed);
        else
            strbuf_printf(&text, "It would take over %d runs a side to settle it",
                          MOST_RUNS_ADVISED);
    }
    if (culprit && culprit->own)
        append_place(&text, gate, culprit);
    return strbuf_take(&text);
}

static void write_items(struct report *report, const struct gate *gate)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < gate->inquiry.culprits.count; i++)
        write_culprit(report, gate, &gate->inquiry.culprits.at[i]);
    if (gate->doubtful.frame) {
        strbuf_puts(&text, "Most in doubt is ");
        append_name(&text, gate, gate->doubtful.frame);
        strbuf_puts(&text, ": ");
        append_change(&text, gate, &gate->doubtful);
        report_item(report, strbuf_text(&text));
    }
    if (gate->inquiry.moved) {
        strbuf_truncate(&text, 0);
        append_name(&text, gate, gate->inquiry.moved);
        strbuf_puts(&text, " only took over cost from other functions, so it is not counted");
        report_item(report, strbuf_text(&text));
    }
    if (gate->total.suspect.risk > 0) {
        strbuf_truncate(&text, 0);
        strbuf_puts(&text, "The total: ");
        append_change(&text, gate, &gate->total.suspect);
        strbuf_puts(&text,
                    gate->diff->total_is_noise ? ", within noise; measured " : "; measured ");
        append_means(&text, gate, &gate->total.suspect.effect);
        if (gate->is_everywhere)
            strbuf_puts(&text, ". A change everywhere can also be the machine's, unless both sides "
                               "ran on one, in turns");
        report_item(report, strbuf_text(&text));
    }
    free(text.at);
}

static void write_power(struct report *report, const struct gate *gate)
{
    const size_t *counts = gate->diff->pairing.counts;
    double anywhere = percent_of(gate, gate->detectable),
           in_total = percent_of(gate, gate->detectable_in_total);
    struct strbuf text = {0};
    strbuf_printf(&text, "%zu run%s before and %zu after", counts[BEFORE],
                  counts[BEFORE] == 1 ? "" : "s", counts[AFTER]);
    if (gate->is_steady && gate->detectable == 0 && gate->total.suspect.effect.variance == 0)
        strbuf_printf(&text,
                      " are compared exactly, as they are not sampled and show no noise: any "
                      "change%s would show",
                      gate->diff->pairing.tree->baseline.rounding ||
                              gate->diff->pairing.tree->costs.rounding
                          ? " beyond the printed digits"
                          : "");
    else if (isfinite(anywhere))
        strbuf_printf(&text, " could detect growth of %.1f%% of the total in any one function",
                      fmax(anywhere, 0.1));
    else
        strbuf_puts(&text, " could miss growth of any size in the heaviest function");
    if (in_total > 0 && isfinite(in_total))
        strbuf_printf(&text, ", and of %.1f%% in all at once", in_total);
    report_sentence(report, TONE_PLAIN, "%s.", strbuf_text(&text));
    if (!gate->is_steady)
        report_sentence(
            report, TONE_FAINT,
            "A function's change is taken against the rest of each run, so the machine's speed "
            "drops out. Ranges are 90%% intervals for all of them together.%s",
            counts[BEFORE] + counts[AFTER] < 6
                ? " With so few runs, most of the noise is assumed, not measured."
                : "");
    free(text.at);
}

static int64_t whole_number(double value)
{
    return fabs(value) < 0x1p63 ? llround(value) : UNKNOWN;
}

static void put_place(struct json_writer *json, const struct gate *gate,
                      const struct culprit *culprit)
{
    const struct frame *frame = culprit && culprit->own ? frame_of(gate, culprit->own) : NULL;
    json_put_text(json, "function", frame ? frame->name : NULL);
    json_put_text(json, "file",
                  !frame          ? NULL
                  : culprit->file ? culprit->file
                  : *frame->file  ? frame->file
                                  : NULL);
    json_put_integer(json, "line", frame && culprit->line ? (int64_t)culprit->line : UNKNOWN);
}

static void put_interval(struct json_writer *json, const struct gate *gate,
                         const struct suspect *suspect)
{
    struct interval interval = interval_of(suspect);
    json_put_real(json, "percent", percent_of(gate, interval.change));
    json_put_real(json, "low", percent_of(gate, interval.low));
    json_put_real(json, "high", percent_of(gate, interval.high));
}

static void put_gate(struct json_writer *json, const struct gate *gate)
{
    static const char *const reaches[] = {"self", "own", "total"};
    json_put_real(json, "margin", gate->percent);
    json_put_real(json, "detectable_total", percent_of(gate, gate->detectable_in_total));
    json_put_integer(json, "runs_needed", gate->runs_needed ? (int64_t)gate->runs_needed : UNKNOWN);
    json_put_bool(json, "steady", gate->is_steady);
    put_place(json, gate, gate_culprit(gate));
    json_put_object(json, "total_change");
    put_interval(json, gate, &gate->total.suspect);
    json_end_object(json);
    json_put_array(json, "findings");
    for (size_t i = 0; i < gate->inquiry.culprits.count; i++) {
        const struct culprit *culprit = &gate->inquiry.culprits.at[i];
        const struct suspect *suspect = &culprit->suspect;
        json_put_object(json, NULL);
        json_put_text(json, "name", frame_of(gate, suspect->frame)->name);
        json_put_text(json, "cost", reaches[suspect->reach]);
        json_put_bool(json, "partial", culprit->is_partial);
        json_put_bool(json, "estimated", is_estimated(gate));
        json_put_integer(json, "before", whole_number(suspect->effect.means[BEFORE].part));
        json_put_integer(json, "after", whole_number(suspect->effect.means[AFTER].part));
        put_interval(json, gate, suspect);
        put_place(json, gate, culprit);
        json_end_object(json);
    }
    json_end_array(json);
}

void json_put_run_counts(struct json_writer *json, const struct diff *diff)
{
    json_put_integer(json, "runs_before", (int64_t)diff->pairing.counts[BEFORE]);
    json_put_integer(json, "runs_after", (int64_t)diff->pairing.counts[AFTER]);
}

void report_gate(struct report *report, const struct diff *diff, const struct gate *gate)
{
    struct json_writer *json = report->json;
    if (json) {
        json_put_run_counts(json, diff);
        json_put_text(json, "verdict", gate ? ruling_name(gate->ruling) : NULL);
        json_put_real(json, "detectable", gate ? percent_of(gate, gate->detectable) : NAN);
    }
    if (!gate)
        return;
    char *ruling = describe_ruling(gate);
    if (json) {
        json_put_text(json, "text", ruling);
        put_gate(json, gate);
    }
    report_gap(report);
    report_sentence(report, gate->ruling == RULING_REGRESSED ? TONE_HOT : TONE_STRONG,
                    "Verdict: %s.", ruling);
    write_items(report, gate);
    write_power(report, gate);
    free(ruling);
}
