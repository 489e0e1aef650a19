/*
 * Records pieces. A node remembers its latest one, and adds to that if the key is the same, so
 * there is no table to search. Bins start 1 ns wide, and grow by 5 and 2 in turn, so that they
 * nest and their edges are round. Resolution is lost by that, and never cost.
 */
#include "src/model/builder_state.h"

/* Long spans on many threads make many pieces of little input, so the allowance follows that. */
enum { ALWAYS_ALLOWED = 1 << 20, ALLOWED_PER_RECORD = 4 };

static struct pieces *pieces_of(struct builder *builder, size_t metric)
{
    return &builder->profile->metrics.at[metric].pieces;
}

static inline bool absorb(struct piece *into, const struct piece *piece)
{
    if (into->bin != piece->bin || into->early != piece->early || into->labels != piece->labels ||
        into->ended > UINT16_MAX - piece->ended || into->begun > UINT32_MAX - piece->begun)
        return false;
    into->self += piece->self;
    into->begun += piece->begun;
    into->ended += piece->ended;
    return true;
}

static inline void record(struct builder *builder, size_t metric, struct piece piece)
{
    struct metric_state *state = &builder->metrics.at[metric];
    struct pieces *pieces = pieces_of(builder, metric);
    VEC_EXTEND(state->latest, (size_t)piece.trail + 1);
    uint32_t *latest = &state->latest.at[piece.trail];
    if (*latest && absorb(&pieces->list.at[*latest - 1], &piece))
        return;
    VEC_PUSH(pieces->list, piece);
    *latest = (uint32_t)pieces->list.count;
    builder->pieces++;
}

static int compare_keys(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    if (a->trail != b->trail)
        return COMPARE(a->trail, b->trail);
    if (a->labels != b->labels)
        return COMPARE(a->labels, b->labels);
    return COMPARE(a->bin - a->early, b->bin - b->early);
}

/* Records every piece again, in place, on an axis whose bins each hold some of the old ones. */
static void record_again(struct builder *builder, struct axis fresh)
{
    struct axis *axis = &builder->profile->divisions.axis, old = *axis;
    uint16_t bins[MAX_BINS] = {0};
    *axis = fresh;
    for (int bin = 0; axis->step && bin < MAX_BINS; bin++)
        bins[bin] = (uint16_t)axis_bin(*axis, axis_time(old, bin));
    builder->pieces = 0;
    for (size_t metric = 0; metric < builder->metrics.count; metric++) {
        struct pieces *pieces = pieces_of(builder, metric);
        size_t count = pieces->list.count;
        for (size_t i = 0; i < count; i++)
            builder->metrics.at[metric].latest.at[pieces->list.at[i].trail] = 0;
        pieces->list.count = 0;
        for (size_t i = 0; i < count; i++) {
            struct piece piece = pieces->list.at[i];
            piece.bin = bins[piece.bin] % MAX_BINS;
            record(builder, metric, piece);
        }
    }
}

static int64_t wider(int64_t step)
{
    int64_t leading = step;
    while (leading >= 10)
        leading /= 10;
    return step * (leading == 1 ? 5 : 2);
}

/* Joins equal pieces, and then widens the bins for as long as that is needed and helps. */
static void thin_out(struct builder *builder, size_t allowed)
{
    const struct axis *axis = &builder->profile->divisions.axis;
    for (size_t metric = 0;
         builder->profile->divisions.sets.count > 1 && metric < builder->metrics.count; metric++)
        VEC_SORT(pieces_of(builder, metric)->list, compare_keys);
    record_again(builder, *axis);
    for (size_t before = SIZE_MAX; builder->pieces > allowed / 2 &&
                                   builder->pieces < before - before / 8 && axis->step &&
                                   axis->step < (axis->end - axis->from) / 10;) {
        before = builder->pieces;
        record_again(builder, (struct axis){wider(axis->step), axis->from, axis->end});
    }
}

static inline void make_room(struct builder *builder)
{
    builder->timed_records++;
    if (builder->pieces < builder->pieces_allowed)
        return;
    size_t allowed =
        MIN(MAX(ALWAYS_ALLOWED, ALLOWED_PER_RECORD * builder->timed_records), MAX_PIECES);
    if (builder->pieces >= allowed) {
        thin_out(builder, allowed);
        allowed = MAX(allowed, 2 * builder->pieces);
    }
    builder->pieces_allowed = allowed;
}

void builder_stretch_axis(struct builder *builder, struct axis other)
{
    struct axis *axis = &builder->profile->divisions.axis;
    axis->end = MAX(axis->end, other.end);
    struct axis both = {axis->step, MIN(axis->from, other.from), axis->end};
    while (axis_bin(both, both.end - 1) >= MAX_BINS ||
           (both.step < other.step && both.step < INT64_MAX / 5))
        both.step = wider(both.step);
    if (both.step != axis->step || both.from != axis->from)
        record_again(builder, both);
}

void builder_untimed_piece(struct builder *builder, uint32_t metric, struct piece piece,
                           int64_t calls)
{
    if (!piece.self && !calls)
        return;
    builder->metrics.at[metric].lacks_times = true;
    builder->metrics.at[metric].lacks_calls |= calls > UINT32_MAX;
    piece.begun = (uint32_t)calls;
    piece.ended = piece.bin = piece.early = 0;
    make_room(builder);
    record(builder, metric, piece);
}

void builder_piece_at(struct builder *builder, uint32_t metric, int64_t time, struct piece piece)
{
    const struct axis *axis = &builder->profile->divisions.axis;
    if (!builder->wanted.times) {
        if (piece.labels != NO_LABELS)
            builder_untimed_piece(builder, metric, piece, piece.begun);
        return;
    }
    time = MIN(time, INT64_MAX - 1);
    if (time >= axis->end)
        builder_stretch_axis(builder, (struct axis){1, axis->from, time + 1});
    make_room(builder);
    piece.bin = (uint16_t)axis_bin(*axis, time) % MAX_BINS;
    piece.early = time < 0;
    if (piece.self || piece.begun || piece.ended)
        record(builder, metric, piece);
}

void builder_pieces_over(struct builder *builder, uint32_t metric, int64_t start, int64_t end,
                         struct piece piece)
{
    const struct axis *axis = &builder->profile->divisions.axis;
    if (!builder->wanted.times || builder_metric_unit(builder, metric) != UNIT_NS) {
        piece.self = end - start;
        if (piece.labels != NO_LABELS)
            builder_untimed_piece(builder, metric, piece, 0);
        return;
    }
    if (end > axis->end)
        builder_stretch_axis(builder, (struct axis){1, axis->from, end});
    make_room(builder);
    for (int64_t bin = axis_bin(*axis, start); start < end; bin += !piece.early) {
        piece.early = start < 0;
        piece.bin = (uint16_t)bin % MAX_BINS;
        int64_t edge = MIN(piece.early ? 0 : axis_time(*axis, bin + 1), end);
        piece.self = edge - start;
        record(builder, metric, piece);
        start = edge;
    }
}

static void complete(struct builder *builder, uint32_t metric)
{
    const struct draft_column *column = &builder->draft.columns.at[metric];
    const struct metric_state *state = &builder->metrics.at[metric];
    const struct pieces *pieces = pieces_of(builder, metric);
    int64_t self = 0, calls = 0;
    for (size_t i = 0; i < pieces->list.count; i++) {
        self += pieces->list.at[i].self;
        calls += pieces->list.at[i].begun;
    }
    if (self == state->self && (calls == state->calls || state->lacks_calls))
        return;
    size_t stride = pieces->list.count > 0; /* with no piece, one entry serves every node */
    struct {
        int64_t self, calls;
    } *has = xcalloc(stride * builder->draft.count, sizeof *has);
    for (size_t i = 0; i < pieces->list.count; i++) {
        has[pieces->list.at[i].trail].self += pieces->list.at[i].self;
        has[pieces->list.at[i].trail].calls += pieces->list.at[i].begun;
    }
    for (uint32_t node = 1; node < builder->draft.count; node++)
        builder_untimed_piece(
            builder, metric,
            (struct piece){.trail = node, .self = column->self[node] - has[stride * node].self},
            column->calls && !state->lacks_calls ? column->calls[node] - has[stride * node].calls
                                                 : 0);
    free(has);
}

void builder_complete_pieces(struct builder *builder)
{
    builder->pieces_allowed = SIZE_MAX;
    for (uint32_t metric = 0; metric < builder->metrics.count; metric++) {
        struct metric_state *state = &builder->metrics.at[metric];
        struct pieces *pieces = pieces_of(builder, metric);
        if (pieces->list.count || builder->profile->divisions.sites.count)
            complete(builder, metric);
        pieces->timed = builder->wanted.times && state->has_times && !state->lacks_times &&
                        (pieces->list.count || (!state->self && !state->calls));
        pieces->counts_calls = pieces->list.count && state->calls && !state->lacks_calls;
        free(state->latest.at);
        state->latest.at = NULL;
    }
}
