/*
 * Decides what the columns of a table are. Titles propose, and arithmetic decides: a percent or a
 * cost per call belongs to the cost that it agrees with on most rows.
 */
#include "parsers/printed/roles.h"

static enum decimal_mark find_mark(const struct table *table)
{
    int64_t commas = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        enum decimal_mark mark =
            i % table->width == table->name ? MARK_UNKNOWN : number_mark_in(table->cells.at[i]);
        commas += (mark == MARK_COMMA) - (mark == MARK_POINT);
    }
    return commas > 0 || (!commas && table->separator == ';') ? MARK_COMMA : MARK_POINT;
}

static void read_column(struct roles *roles, size_t column, struct figure_style style)
{
    const struct table *table = roles->table;
    struct title title = table->columns[column].title;
    struct kind kind = {
        .meanings = title.meanings, .unit = title.scale.unit, .has_unit = title.scale.factor};
    bool sound = column != table->name, signs = false, units = false;
    for (size_t row = 0; row < table->rows.count; row++) {
        struct cell_reading *cell = cell_at(roles, row, column);
        sound &= figure_read(text_at(table, row, column), style, cell) && !cell->negative;
        kind.numeric |= has(cell->figure);
        kind.fractional |= has(cell->figure) && cell->figure.step < 1;
        signs |= cell->is_percent;
        units |= cell->has_unit || has(cell->share);
        if (cell->has_unit && cell->unit != UNIT_COUNT) {
            sound &= !kind.has_unit || kind.unit == cell->unit;
            kind.unit = cell->unit;
            kind.has_unit = true;
        }
    }
    kind.numeric &= sound;
    kind.percent = signs || (title.meanings & M_PERCENT && !units);
    for (size_t row = 0; row < table->rows.count && !kind.percent; row++) {
        struct cell_reading *cell = cell_at(roles, row, column);
        if (cell->figure.value == 0 && cell->has_unit && cell->figure.step >= 1e9)
            cell->figure.step = 0; /* "0 s" is not rounded to seconds */
        else if (!cell->has_unit && title.scale.factor)
            cell->figure = figure_times(cell->figure, (double)title.scale.factor);
        else if (!cell->has_unit && kind.has_unit && cell->figure.value > 0)
            kind.numeric = false;
    }
    if (kind.has_unit && !kind.percent)
        kind.meanings |= kind.unit == UNIT_NS ? M_TIME : M_BYTES;
    roles->kinds[column] = kind;
}

/* The first column of numbers that means one of `any`, and none of `none`. */
static size_t find(const struct roles *roles, bool percent, unsigned any, unsigned none, size_t but)
{
    for (size_t i = 0; i < roles->table->width; i++) {
        const struct kind *kind = &roles->kinds[i];
        if (kind->numeric && kind->percent == percent && kind->meanings & any &&
            !(kind->meanings & none) && i != but)
            return i;
    }
    return NONE;
}

static bool most(const struct roles *roles, size_t agreeing)
{
    return 3 * agreeing > 2 * roles->rows || agreeing == roles->rows;
}

static bool never_above(const struct roles *roles, size_t part, size_t whole)
{
    size_t agreeing = 0;
    for (size_t row = 0; row < roles->rows; row++)
        agreeing += !figure_exceeds(figure_at(roles, row, part), figure_at(roles, row, whole));
    return most(roles, agreeing);
}

/* Whether a column adds up another from the top, as gprof's "cumulative" does. */
static bool is_running_sum(const struct roles *roles, size_t column)
{
    if (!(roles->kinds[column].meanings & M_RUNNING) || roles->rows < 2)
        return false;
    for (size_t other = 0; other < roles->table->width; other++) {
        bool sums = other != column && roles->kinds[other].numeric &&
                    figure_at(roles, 1, column).value > figure_at(roles, 0, column).value;
        for (size_t row = 0; sums && row < roles->rows; row++)
            sums = figures_agree(figure_sum(row ? figure_at(roles, row - 1, column) : NO_FIGURE,
                                            figure_at(roles, row, other)),
                                 figure_at(roles, row, column));
        if (sums)
            return true;
    }
    return false;
}

/* Takes the costs from the columns that mean one of `family`. */
static bool find_costs(struct roles *roles, bool percent, unsigned family, unsigned none,
                       size_t *found)
{
    struct roles view = *roles;
    for (size_t i = 0; i < roles->table->width; i++) {
        unsigned *meanings = &view.kinds[i].meanings;
        bool bare = *meanings & (M_SELF | M_INCLUSIVE | M_TOTAL | M_CHILDREN) &&
                    !(*meanings & (M_TIME | M_SAMPLES | M_BYTES | M_COUNT));
        if (*meanings & none ||
            !(*meanings & family || (bare && find(roles, percent, family, none, NONE) != NONE)) ||
            (is_running_sum(roles, i)))
            *meanings = 0;
    }
    size_t self = find(&view, percent, M_SELF, 0, NONE);
    size_t inclusive = find(&view, percent, M_INCLUSIVE, M_SELF, NONE);
    size_t plain = find(&view, percent, M_TOTAL, M_SELF | M_INCLUSIVE | M_CHILDREN, NONE);
    if (plain == NONE)
        plain = find(&view, percent, family, M_SELF | M_INCLUSIVE | M_CHILDREN, NONE);
    size_t children = percent ? NONE : find(&view, false, M_CHILDREN, M_SELF | M_INCLUSIVE, NONE);
    if (self == NONE && plain != NONE &&
        (inclusive == NONE || never_above(roles, plain, inclusive))) {
        roles->plain = inclusive == NONE;
        self = plain;
    } else if (inclusive == NONE) {
        inclusive = plain;
    }
    if (inclusive == NONE && !roles->plain)
        roles->children = children;
    found[SELF] = self;
    found[TOTAL] = inclusive;
    return self != NONE || inclusive != NONE;
}

/* How many rows have a percent of the same whole as the row with the largest one. */
static size_t rows_in_proportion(const struct roles *roles, size_t cost, size_t percent)
{
    size_t best = 0;
    for (size_t model = 0; cost != NONE && model < MIN(roles->rows, 3); model++) {
        struct figure value = figure_at(roles, model, cost),
                      share = figure_at(roles, model, percent);
        size_t agreeing = 0;
        for (size_t row = 0; has(value) && share.value > 0 && row < roles->rows; row++) {
            struct figure a = figure_at(roles, row, cost), b = figure_at(roles, row, percent);
            struct figure left = {a.value * share.value,
                                  a.step * share.value + (a.value + a.step) * share.step};
            struct figure right = {b.value * value.value,
                                   b.step * value.value + (b.value + b.step) * value.step};
            agreeing += figures_agree(left, right);
        }
        best = MAX(best, agreeing);
    }
    return best;
}

static size_t rows_per_call(const struct roles *roles, size_t cost, size_t each)
{
    size_t agreeing = 0;
    for (size_t row = 0; cost != NONE && roles->calls != NONE && row < roles->rows; row++)
        agreeing += figures_agree(figure_times(figure_at(roles, row, each),
                                               MAX(figure_at(roles, row, roles->calls).value, 0)),
                                  figure_at(roles, row, cost));
    return agreeing;
}

/* Gives each percent and each cost per call to the cost that it fits best. */
static void confirm(struct roles *roles)
{
    for (size_t i = 0; i < roles->table->width; i++) {
        const struct kind *kind = &roles->kinds[i];
        if (!kind->numeric || (kind->meanings & M_ASIDE && !kind->percent) ||
            i == roles->cost[SELF] || i == roles->cost[TOTAL] ||
            !(kind->percent || kind->meanings & M_EACH))
            continue;
        size_t fits[SIDES], *found = kind->percent ? roles->percent : roles->each;
        for (enum side side = SELF; side < SIDES; side++)
            fits[side] =
                (kind->percent ? rows_in_proportion : rows_per_call)(roles, roles->cost[side], i);
        enum side side =
            fits[TOTAL] + (kind->meanings & M_SELF ? 0 : found[TOTAL] == NONE) > fits[SELF] &&
                    fits[TOTAL]
                ? TOTAL
                : SELF;
        enum side titled = kind->meanings & M_SELF ? SELF : TOTAL;
        bool of_cost = (!(kind->meanings & M_BYTES) ||
                        (fits[side] && roles->kinds[roles->cost[side]].meanings & M_BYTES)) &&
                       !(kind->percent && (kind->meanings & M_CALLS || is_running_sum(roles, i)));
        /* What is only checked must not refuse the table: a recursion changes a mean. */
        if ((kind->meanings & M_ASIDE || (!kind->percent && !roles->plain)) &&
            fits[side] < roles->rows)
            continue;
        if (most(roles, fits[side]) && of_cost)
            found[side] = found[side] == NONE ? i : found[side];
        else if (kind->percent && of_cost && kind->meanings & (M_SELF | M_INCLUSIVE) &&
                 roles->cost[titled] == NONE && !roles->plain)
            found[titled] = found[titled] == NONE ? i : found[titled];
        else if (kind->percent && of_cost && roles->doubt == NONE &&
                 !(kind->meanings & (M_CALLS | M_COUNT)) &&
                 (roles->calls == NONE || !most(roles, rows_in_proportion(roles, roles->calls, i))))
            roles->doubt = i;
    }
    /* Titles that give both costs need no percent, which may be of the last second only. */
    bool titled = roles->cost[SELF] != NONE && roles->cost[TOTAL] != NONE;
    for (size_t i = 0; i < roles->table->width; i++)
        titled &= !roles->kinds[i].numeric || roles->table->columns[i].text.count;
    if (titled || roles->percent[SELF] != NONE || roles->percent[TOTAL] != NONE)
        roles->doubt = NONE;
}

/* A mean that a percent follows is one of runs or of processes, unless all rows have as many calls.
 */
static bool has_own_percent(const struct roles *roles, size_t column)
{
    bool even = roles->calls != NONE, found = false;
    for (size_t row = 0; even && row < roles->rows; row++)
        even = figure_at(roles, row, roles->calls).value == figure_at(roles, 0, roles->calls).value;
    for (size_t i = 0; roles->kinds[column].numeric && i < roles->table->width; i++)
        found |= i != column && roles->kinds[i].numeric && roles->kinds[i].percent &&
                 rows_in_proportion(roles, column, i) == roles->rows;
    return found && !even && roles->rows > 1;
}

static size_t find_text(const struct roles *roles, unsigned meaning)
{
    for (size_t i = 0; i < roles->table->width; i++)
        if (i != roles->table->name && !roles->kinds[i].numeric &&
            roles->kinds[i].meanings & meaning)
            return i;
    return NONE;
}

/* Whether the percents could be parts of one whole, as those of coverage are not. */
static bool are_shares(const struct roles *roles)
{
    struct figure sum = NO_FIGURE;
    for (size_t row = 0; row < roles->rows; row++)
        sum = figure_sum(sum, figure_at(roles, row, roles->percent[SELF]));
    return has(sum) && !figure_exceeds(sum, (struct figure){100, 0});
}

/* False if too little says that this is a profile. */
static bool assign(struct roles *roles)
{
    const unsigned no_cost = M_EACH | M_ASIDE | M_CALLS;
    unsigned name = roles->kinds[roles->table->name].meanings;
    bool has_sides = find(roles, false, M_SELF, 0, NONE) != NONE &&
                     find(roles, false, M_INCLUSIVE, 0, NONE) != NONE;
    name |= name == M_CALLS || (name == M_TIME && has_sides) ? M_NAME : 0;
    roles->calls = find(roles, false, M_CALLS, M_EACH | M_ASIDE | M_TIME | M_BYTES, NONE);
    bool says_calls = roles->calls != NONE;
    if (!says_calls)
        roles->calls =
            find(roles, false, M_COUNT,
                 M_EACH | M_ASIDE | M_TIME | M_BYTES | M_SAMPLES | M_SELF | M_INCLUSIVE, NONE);
    if (roles->calls != NONE && roles->kinds[roles->calls].fractional)
        roles->calls = NONE;
    for (size_t row = 0; roles->calls != NONE && row < roles->rows; row++)
        cell_at(roles, row, roles->calls)->figure.step *=
            cell_at(roles, row, roles->calls)->has_unit;
    bool timed = find_costs(roles, false, M_TIME, M_EACH | M_ASIDE | M_BYTES, roles->cost);
    for (size_t i = 0; !timed && i < roles->table->width; i++) /* the mean of a parallel run */
        if ((roles->kinds[i].meanings & (M_RANK | M_SELF | M_INCLUSIVE) &&
             find(roles, false, M_ASIDE, 0, NONE) != NONE) ||
            has_own_percent(roles, i))
            roles->kinds[i].meanings &= ~(unsigned)M_EACH;
    timed = timed || find_costs(roles, false, M_TIME, M_EACH | M_ASIDE | M_BYTES, roles->cost) ||
            find_costs(roles, false, M_SAMPLES, no_cost, roles->cost);
    bool found =
        timed ||
        find_costs(roles, false, M_SELF | M_INCLUSIVE | M_TOTAL, no_cost | M_BYTES, roles->cost) ||
        ((name & M_FUNCTION || find(roles, false, M_SELF, 0, NONE) != NONE) &&
         find_costs(roles, false, M_BYTES, no_cost, roles->cost));
    size_t percent = find(roles, true, ~0u, 0, NONE);
    if (!found && !says_calls && name & M_FUNCTION && percent != NONE &&
        most(roles, rows_in_proportion(roles, roles->calls, percent))) {
        roles->cost[SELF] = roles->calls;
        roles->calls = NONE;
        found = roles->plain = true;
    }
    if (roles->calls == roles->cost[SELF] || roles->calls == roles->cost[TOTAL])
        roles->calls = NONE;
    if (found) {
        confirm(roles);
    } else if (find_costs(roles, true, M_COST | (name & M_FUNCTION ? M_PERCENT : 0),
                          no_cost | M_BYTES, roles->percent)) {
        timed = roles->kinds[roles->percent[roles->percent[SELF] == NONE]].meanings & M_TIME;
    } else if (roles->calls != NONE &&
               (roles->each[SELF] = find(roles, false, M_EACH, M_ASIDE, NONE)) != NONE) {
        timed = roles->plain = roles->kinds[roles->each[SELF]].meanings & M_TIME;
    } else {
        return false;
    }
    roles->module = find_text(roles, M_MODULE);
    roles->file = find_text(roles, M_FILE);
    roles->line = find(roles, false, M_LINE, 0, NONE);
    roles->depth = find(roles, false, M_DEPTH, 0, NONE);

    size_t understood =
        (roles->calls != NONE) + (size_t)(roles->doubt != NONE) + (roles->children != NONE);
    for (enum side side = SELF; side < SIDES; side++)
        understood += (size_t)(roles->cost[side] != NONE) + (roles->percent[side] != NONE) +
                      (roles->each[side] != NONE);
    size_t cost = roles->cost[roles->cost[SELF] == NONE];
    if (cost != NONE) {
        /* Rows that are titled as something else than code need times finer than seconds. */
        if (!(name & (M_NAME | M_FUNCTION)) && roles->plain &&
            (roles->kinds[cost].has_unit ? cell_at(roles, 0, cost)->figure.step >= SECOND
                                         : !(roles->kinds[cost].meanings & (M_TIME | M_SAMPLES))))
            return false;
        understood += has(cell_at(roles, 0, cost)->share);
        timed &= roles->table->columns[cost].title.scale.factor <= SECOND; /* hours are people's */
    }
    bool sided = !roles->plain && (roles->cost[SELF] != NONE || roles->percent[SELF] != NONE);
    sided &= timed || says_calls || find(roles, false, M_PRICE, 0, NONE) == NONE;
    understood += name & M_FUNCTION && roles->module != NONE && are_shares(roles);
    int evidence = timed + sided + (understood > 1) +
                   (says_calls || (timed && roles->calls != NONE)) +
                   (name & M_FUNCTION ? 2
                    : name & M_NAME   ? 1
                                      : 0);
    return evidence >= 3 && (timed || sided || says_calls || name & M_FUNCTION);
}

/* Sentences and source code have words such as "own" and "time" too, among much that titles lack.
 */
static bool is_other_text(const struct roles *roles)
{
    const struct table *table = roles->table;
    size_t words = 0, known = 0, figures = 0;
    for (size_t i = 0; i < table->width; i++) {
        const char *title = strbuf_text(&table->columns[i].text);
        const char *sign = strpbrk(title, "={};"), *remark = strstr(title, " (");
        if ((sign && !(remark && remark < sign && str_ends(str_of(title), STR(")")))) ||
            strstr(title, "//") || strstr(title, "()"))
            return true;
        for (struct str rest = str_of(title); rest.len;) {
            struct str word = str_cut(&rest, ' ');
            words += word.len > 2;
            known += title_read(word).meanings != 0;
        }
        for (size_t row = 0; roles->kinds[i].numeric && row < table->rows.count; row++)
            figures += has(figure_at(roles, row, i));
    }
    for (size_t row = 0; row < table->rows.count; row++) {
        struct str name = text_at(table, row, table->name);
        if (str_ends(name, STR("=")) || str_ends(name, STR("{")) || str_starts(name, STR("//")) ||
            str_find(name, STR(" = ")))
            figures -= figures > 0;
    }
    return 5 * known < 2 * words || figures < MAX(table->rows.count, 2);
}

bool roles_is_sum_name(struct str name)
{
    static const char *const names[] = {"total",       "totals",     "sum", "overall",
                                        "grand total", "total time", "all"};
    const char *remark = str_find(name, STR(" (for "));
    name.len = remark ? (size_t)(remark - name.ptr) : name.len - str_ends(name, STR(":"));
    if (name.len > 2 && strchr("<[(", name.ptr[0]))
        name = (struct str){name.ptr + 1, name.len - 2};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is_folded(name, names[i]))
            return true;
    return false;
}

bool roles_find(struct roles *roles, const struct table *table, unsigned traits)
{
    *roles = (struct roles){.table = table,
                            .rows = table->rows.count,
                            .cells = xcalloc(table->cells.count, sizeof *roles->cells),
                            .cost = {NONE, NONE},
                            .percent = {NONE, NONE},
                            .each = {NONE, NONE},
                            .children = NONE,
                            .doubt = NONE};
    roles->rows -=
        roles->rows > 1 &&
        roles_is_sum_name(table->cells.at[(roles->rows - 1) * table->width + table->name]);
    struct figure_style style = {find_mark(table), traits};
    for (size_t i = 0; i < table->width; i++)
        read_column(roles, i, style);
    return !is_other_text(roles) && assign(roles);
}
