#include "src/report/tree_table.h"

#include "src/report/cost_tables.h"

static const char *guide_piece(enum row_link link, bool is_own)
{
    if (is_own)
        return link == LINK_LAST ? text_glyph("└ ", "`-") : text_glyph("├ ", "|-");
    return link == LINK_LAST ? "  " : text_glyph("│ ", "| ");
}

/* Draws the innermost levels that there is room for, and says how many are left out. */
static void draw_guide(const struct tree_columns *columns, const struct layout_row *place,
                       struct row *row)
{
    enum { MOST_LEVELS = 128 };
    size_t levels = place->indent - MIN(place->indent, columns->shift);
    size_t room = MIN(row->guide_room / 2, MOST_LEVELS);
    if (levels > room) {
        levels = room > 3 ? room - 3 : 0;
        strbuf_printf(&row->guide, "+%-4zu ", place->indent - levels);
    } else if (columns->shift) {
        strbuf_puts(&row->guide, place->indent < columns->shift ? text_glyph("«", "<") : " ");
    }
    const char *pieces[MOST_LEVELS];
    const struct layout_row *at = place;
    for (size_t level = levels; level-- > 0;) {
        if (at != place || at->link == LINK_LONE || level + 1 < levels)
            at = &columns->rows->at[at->outer];
        pieces[level] = guide_piece(at->link, at == place);
    }
    for (size_t level = 0; level < levels; level++)
        strbuf_puts(&row->guide, pieces[level]);
}

static void draw_handle(const struct tree_columns *columns, uint32_t id, struct row *row)
{
    bool open = layout_state(columns->handles, id) & BRANCH_OPEN;
    size_t small = 0;
    for (uint32_t child = open ? outline_first(columns->outline, id) : NO_ID; child != NO_ID;
         child = outline_next(columns->outline, child))
        small += (layout_state(columns->handles, child) & (BRANCH_SMALL | BRANCH_FILTERED)) ==
                 BRANCH_SMALL;
    if (small)
        strbuf_printf(&row->suffix, " +%zu", small);
    strbuf_puts(&row->guide, !outline_has_children(columns->outline, id) ? " "
                             : open                                      ? text_glyph("▾", "-")
                                                                         : text_glyph("▸", "+"));
}

static void add_change(struct row *row, const struct outline *outline, const struct branch *branch)
{
    const struct tree *tree = outline->tree;
    enum unit unit = tree->metric->unit;
    const struct cost *after = &branch->cost, *before = &branch->baseline;
    int64_t change = after->total - before->total;
    bool calls = tree->costs.calls && tree->baseline.calls;
    /* Inverted, the figures are self cost already. */
    bool inverted = outline->kind == OUTLINE_INVERTED, estimated = branch->flags & NODE_ESTIMATED;
    bool self_guessed = self_is_guessed(tree, branch->flags);
    row_value(row, "before", "before", before->total, unit)->spare = 1;
    row_value(row, "after", "after", after->total, unit);
    row_change(row, "change", inverted ? "self change" : "change", change, unit)->guessed =
        inverted ? self_guessed : estimated;
    row_ratio(row, before->total, after->total)->spare = 2;
    row_value(row, "self_before", NULL, before->self, unit);
    row_value(row, "self_after", NULL, after->self, unit);
    struct cell *self = row_change(row, "self_change", inverted ? NULL : "in self",
                                   after->self - before->self, unit);
    self->guessed = self_guessed;
    self->spare = 3;
    row_value(row, "calls_before", calls ? "calls before" : NULL, before->calls, UNIT_COUNT)
        ->spare = 4;
    row_value(row, "calls_after", calls ? "after" : NULL, after->calls, UNIT_COUNT)->spare = 4;
    row_per_call(row, "per_call_before", NULL, before->total, before->calls, unit);
    row_per_call(row, "per_call_after", NULL, after->total, after->calls, unit);
}

static void add_costs(struct row *row, const struct tree_columns *columns, uint32_t id,
                      const struct branch *branch)
{
    const struct tree *tree = columns->outline->tree;
    enum unit unit = tree->metric->unit;
    struct cost cost = branch->cost;
    bool inverted = columns->outline->kind == OUTLINE_INVERTED,
         estimated = branch->flags & NODE_ESTIMATED;
    bool self_guessed =
        branch->flags & NODE_SELF_GUESSED || (estimated && !tree_is_one_level(tree));
    bool no_total = tree_lacks_total(tree) && !inverted, calls = tree->costs.calls;
    int64_t whole = outline_total(columns->outline,
                                  columns->of_parent ? outline_parent(columns->outline, id) : ROOT);
    enum tone heat = heat_of(cost.total, tree_total(tree));
    if (columns->bar)
        row_bar(row, cost.total, whole, heat);
    row_percent(row,
                columns->of_parent     ? "parent%"
                : inverted || no_total ? "self%"
                                       : "total%",
                cost.total, whole)
        ->tone = heat;
    row_value(row, "total",
              no_total   ? NULL
              : inverted ? "self"
                         : "total",
              no_total ? UNKNOWN : cost.total, unit)
        ->guessed = inverted ? self_guessed : estimated;
    row_value(row, "self", inverted ? NULL : "self", cost.self, unit)->guessed = self_guessed;
    struct cell *cell = row_value(row, "calls", calls ? "calls" : NULL, cost.calls, UNIT_COUNT);
    cell->guessed = estimated && !tree_is_one_level(tree);
    cell->spare = 1;
    cell = row_per_call(row, "per_call",
                        !calls || no_total ? NULL
                        : inverted         ? "self/call"
                                           : "per call",
                        no_total ? UNKNOWN : cost.total, cost.calls, unit);
    cell->guessed = inverted ? self_guessed : estimated;
    cell->spare = 2;
}

static void add_branch(struct row *row, const struct tree_columns *columns, uint32_t id)
{
    const struct tree *tree = columns->outline->tree;
    struct branch branch = outline_branch(columns->outline, id);
    struct cell *name = row_function(row, tree, columns->title, branch.frame, branch.flags);
    if (columns->matches && columns->matches[branch.frame])
        name->tone = TONE_MATCH;
    if (tree->baseline.total)
        add_change(row, columns->outline, &branch);
    else
        add_costs(row, columns, id, &branch);
    row_flag(row, "guessed", branch.flags & NODE_GUESSED);
    row_marks(row, branch.flags);
}

static void turn_into_fold(const struct tree_columns *columns, const struct layout_row *place,
                           struct row *row)
{
    unsigned flags = 0;
    uint32_t id = place->id;
    for (uint32_t i = 0; i < place->folded; i++, id = outline_first(columns->outline, id))
        flags |= outline_branch(columns->outline, id).flags;
    for (size_t i = 1; i < row->cells.count; i++)
        row->cells.at[i].blank = true;
    struct cell *name = &row->cells.at[0];
    name->frame = NULL;
    name->guessed = flags & NODE_GUESSED;
    name->tone = TONE_FAINT;
    name->text = row_own(row, xformat("... %s frames", format_count(place->folded).text));
    strbuf_truncate(&row->suffix, 0);
    strbuf_puts(&row->guide, columns->handles ? " " : "");
}

void fill_tree_row(const void *context, const void *item, struct row *row)
{
    const struct tree_columns *columns = context;
    const struct layout_row *place = item;
    add_branch(row, columns, place->id);
    draw_guide(columns, place, row);
    if (place->folded)
        turn_into_fold(columns, place, row);
    else if (columns->handles && place->id != ROOT)
        draw_handle(columns, place->id, row);
}

void fill_node(const void *context, const void *item, struct row *row)
{
    const struct tree_columns *columns = context;
    const struct node_row *node = item;
    const struct frame *frame =
        tree_frame(columns->outline->tree, outline_branch(columns->outline, node->id).frame);
    row_value(row, "depth", NULL, node->depth, UNIT_COUNT);
    add_branch(row, columns, node->id);
    row_flag(row, "is_thread", frame->kind == FRAME_THREAD);
}

static uint32_t admitted_from(const struct node_walk *walk, uint32_t id)
{
    while (id != NO_ID && !layout_admits(walk->rules, walk->outline, id))
        id = outline_next(walk->outline, id);
    return id;
}

const void *node_walk_next(void *source)
{
    struct node_walk *walk = source;
    struct node_row *at = &walk->at;
    uint32_t depth = at->id == ROOT ? 0 : at->depth + 1;
    bool may_descend = !walk->rules->max_depth || depth < walk->rules->max_depth;
    uint32_t next = may_descend ? admitted_from(walk, outline_first(walk->outline, at->id)) : NO_ID;
    for (uint32_t id = at->id; next == NO_ID; id = outline_parent(walk->outline, id), depth--) {
        if (id == ROOT)
            return NULL;
        outline_forget_below(walk->outline, id);
        next = admitted_from(walk, outline_next(walk->outline, id));
    }
    *at = (struct node_row){next, depth};
    return at;
}
