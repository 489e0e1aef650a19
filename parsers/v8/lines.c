/*
 * A trace may give each sample's line. Otherwise "positionTicks" counts a node's hits by line, with
 * no times, and hits are not quite its samples. So the samples are dealt out in proportion, and in
 * a scattered order, which keeps that proportion in any long stretch of time.
 */
#include "parsers/v8/lines.h"

/* A line, and the node's ticks up to and including its own. */
struct step {
    uint32_t node, line;
    int64_t reach;
};

struct deal {
    size_t first, end; /* its steps */
    int64_t hits;      /* those past the last step are on no line */
    int64_t samples, turn;
};

struct v8_lines {
    const struct v8_profile *profile;
    const struct definitions *definitions;
    bool by_sample;
    VEC(struct step) steps;
    struct deal *deals; /* by node */
};

/*
 * V8 gives a built-in, which has no place, the line of its caller; and a function the lines of what
 * was inlined into it. Only those above its start can be told from its own.
 */
static uint32_t own_line(const struct v8_lines *lines, uint32_t node, uint32_t line)
{
    int64_t start = lines->definitions->places.at[lines->profile->nodes.at[node].definition].line;
    return start && line >= start ? line : 0;
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    return COMPARE(id_pair(a->node, a->line), id_pair(b->node, b->line));
}

static void prepare_deals(struct v8_lines *lines, const struct id_map *rows)
{
    const struct v8_profile *profile = lines->profile;
    lines->deals = xcalloc(profile->nodes.count, sizeof *lines->deals);
    for (size_t i = 0; i < profile->ticks.count; i++) {
        struct v8_ticks ticks = profile->ticks.at[i];
        VEC_PUSH(lines->steps,
                 (struct step){ticks.node, own_line(lines, ticks.node, ticks.line), ticks.count});
    }
    VEC_SORT(lines->steps, compare_steps);
    for (size_t i = 0; i < lines->steps.count; i++) {
        struct deal *deal = &lines->deals[lines->steps.at[i].node];
        deal->first = deal->end ? deal->first : i;
        deal->end = i + 1;
        deal->hits = lines->steps.at[i].reach += deal->hits;
    }
    for (size_t i = 0; i < profile->ids; i++) {
        uint32_t node = id_map_get(rows, profile->samples.at[i].id);
        if (node != NO_ID)
            lines->deals[node].samples++;
    }
    for (size_t node = 0; node < profile->nodes.count; node++) {
        struct deal *deal = &lines->deals[node];
        int64_t hits = profile->nodes.at[node].hits;
        if (!profile->ids)
            deal->samples = MAX(hits, 0);
        deal->hits = MAX(deal->hits, hits == UNKNOWN ? deal->samples : hits);
    }
}

struct v8_lines *v8_lines_new(const struct v8_profile *profile, const struct sample_sink *sink,
                              const struct id_map *rows)
{
    bool by_sample = profile->ids && profile->lines.count == profile->ids;
    if ((!by_sample && !profile->ticks.count) || builder_failed(sink->builder))
        return NULL;
    struct v8_lines *lines = xcalloc(1, sizeof *lines);
    *lines = (struct v8_lines){
        .profile = profile, .definitions = sink->definitions, .by_sample = by_sample};
    if (!by_sample) {
        prepare_deals(lines, rows);
        builder_note(
            sink->builder,
            "Cost by line is an estimate: V8 counts hits on lines with no times, so a "
            "function's samples are dealt out in that proportion, and the rest are on no line.");
    }
    /* For want of a call's line, findings give the first of its function. */
    for (size_t i = 0; i < profile->nodes.count; i++) {
        uint32_t definition = profile->nodes.at[i].definition;
        builder_at_line(sink->builder,
                        definitions_frame(sink->definitions, sink->builder, definition), STR(""),
                        sink->definitions->places.at[definition].line);
    }
    builder_note(sink->builder,
                 "Totals by line leave out callees, as V8 gives no line of a call. Inlined code "
                 "can show under its caller with the line numbers of its own file.");
    return lines;
}

/* How many of the node's samples fall to the lines up to this step. */
static int64_t samples_up_to(const struct v8_lines *lines, const struct deal *deal, size_t step)
{
    return (int64_t)(((__int128)lines->steps.at[step].reach * deal->samples + deal->hits / 2) /
                     deal->hits);
}

/* The step that the present turn falls to, or `end` for no line. */
static size_t step_of_turn(const struct v8_lines *lines, const struct deal *deal)
{
    size_t low = deal->first, high = deal->end;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (samples_up_to(lines, deal, middle) > deal->turn)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Counts with the bits reversed, which visits each turn once, and any run of them is spread evenly.
 */
static void next_turn(struct deal *deal)
{
    int64_t top = INT64_C(1) << (63 - __builtin_clzll((uint64_t)deal->samples));
    do {
        int64_t bit = top;
        for (; deal->turn & bit; bit /= 2)
            deal->turn ^= bit;
        deal->turn |= bit;
    } while (deal->turn >= deal->samples);
}

uint32_t v8_line_of_sample(struct v8_lines *lines, uint32_t node, size_t sample)
{
    const struct v8_profile *profile = lines->profile;
    if (lines->by_sample)
        return own_line(
            lines, node,
            profile->lines
                .at[sample < profile->times ? profile->samples.at[sample].order : sample]);
    struct deal *deal = &lines->deals[node];
    size_t step = step_of_turn(lines, deal);
    next_turn(deal);
    return step < deal->end ? lines->steps.at[step].line : 0;
}

int64_t v8_take_hits(struct v8_lines *lines, uint32_t node, uint32_t *line)
{
    struct deal *deal = &lines->deals[node];
    size_t step = step_of_turn(lines, deal);
    int64_t before = deal->turn;
    deal->turn = step < deal->end ? samples_up_to(lines, deal, step) : deal->samples;
    *line = step < deal->end ? lines->steps.at[step].line : 0;
    return deal->turn - before;
}

void v8_lines_free(struct v8_lines *lines)
{
    if (!lines)
        return;
    free(lines->steps.at);
    free(lines->deals);
    free(lines);
}
