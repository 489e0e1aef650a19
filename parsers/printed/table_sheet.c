/* Makes a sheet of a table whose columns have their roles, or says which one is in doubt. */
#include <math.h>

#include "parsers/printed/roles.h"

static const char *role_of(const struct roles *roles, size_t column)
{
    const struct {
        size_t column;
        const char *role;
    } all[] = {{roles->table->name, "the name"},
               {roles->cost[SELF], roles->plain ? "the cost" : "self"},
               {roles->cost[TOTAL], "the total"},
               {roles->children, "the callees' cost"},
               {roles->percent[SELF], roles->plain ? "the percent" : "self in percent"},
               {roles->percent[TOTAL], "the total in percent"},
               {roles->each[SELF], roles->plain ? "the cost per call" : "self per call"},
               {roles->each[TOTAL], "the total per call"},
               {roles->calls, "calls"},
               {roles->module, "the module"},
               {roles->file, "the file"},
               {roles->line, "the line"},
               {roles->depth, "the depth"}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].column == column)
            return all[i].role;
    return "not used";
}

static char *describe(const struct roles *roles)
{
    struct strbuf out = {0};
    for (size_t i = 0; i < roles->table->width; i++)
        strbuf_printf(&out, "%s'%.*s' is %s", i ? ", " : "",
                      STR_SHOWN(strbuf_str(&roles->table->columns[i].text)), role_of(roles, i));
    return strbuf_take(&out);
}

/* The rules say what was understood, so that the user only has to move a group. */
static void refuse_in_doubt(const struct roles *roles, const char *why, struct diag *diag)
{
    const struct table *table = roles->table;
    char gap[] = {'[', table->separator, ']', '\0'},
         cell[] = {'[', '^', table->separator, ']', '*', '\0'};
    struct strbuf row = {0};
    for (size_t i = 0; i < table->width; i++) {
        const char *group = i == table->name         ? "?<name>"
                            : i == roles->cost[SELF] ? "?<self>"
                            : i == roles->cost[TOTAL]
                                ? (roles->cost[SELF] == NONE ? "?<self>" : "?<total>")
                            : i == roles->calls ? "?<calls>"
                                                : "?:";
        bool is_text = !roles->kinds[i].numeric;
        strbuf_printf(&row, "%s(%s%s)",
                      !i                                             ? ""
                      : table->separator && table->separator != '\t' ? gap
                                                                     : "\\s+",
                      group,
                      is_text ? (table->separator && table->separator != '\t' ? cell : "\\S.*?")
                              : "\\d[\\d.,]*(?: ?[a-zµ%]{1,2})?");
    }
    size_t cost = roles->cost[roles->cost[SELF] == NONE];
    struct scale scale = cost == NONE ? (struct scale){0} : table->columns[cost].title.scale;
    fail_at(diag, table->header,
            "this looks like a table of costs, but the column '%.*s' is in doubt: %s. To read it "
            "anyway, start from these rules, and give --rules table.rules: printf '%%s\\n' "
            "'row = ^\\s*%s\\s*$' 'flat = yes' 'unit = %s' > table.rules",
            STR_SHOWN(strbuf_str(&table->columns[roles->doubt].text)), why, strbuf_text(&row),
            scale.unit != UNIT_NS     ? "count"
            : scale.factor == 1       ? "ns"
            : scale.factor == 1000    ? "us"
            : scale.factor == 1000000 ? "ms"
                                      : "s");
    free(row.at);
}

/* The unit of time that follows `lead` in a line; a factor of 0 if none does. */
static struct scale unit_after(struct str text, struct str lead)
{
    struct scale scale, found = {0};
    for (const char *at; (at = str_find(text, lead));) {
        text = str_between(at + lead.len, text.ptr + text.len);
        size_t length = 0;
        while (length < text.len && !strchr(" ),.:;]([", text.ptr[length]))
            length++;
        if (scale_find((struct str){text.ptr, length}, &scale) && scale.unit == UNIT_NS &&
            scale.factor <= SECOND && (lead.ptr[0] != ',' || length > 2))
            found = scale;
    }
    return found;
}

/* A line above the table, such as "Times in ms", or else the option or the tool. */
static struct scale find_unit(const struct table *table, const struct scan_request *request)
{
    enum { LINES_ABOVE = 6 };
    static const char *const leads[] = {" in ", "(", "[", "nit: ", "nits: ", ", "};
    struct scale scale = {UNIT_NS, request->time_unit};
    if (!scale.factor && request->tool->unit)
        scale_find(str_of(request->tool->unit), &scale);
    for (size_t line = table->header - 1;
         !scale.factor && line && line + LINES_ABOVE >= table->header; line--)
        for (size_t i = 0; i < COUNT_OF(leads) && !scale.factor; i++)
            scale = unit_after(request->lines.at[line - 1], str_of(leads[i]));
    return scale;
}

static void settle_unit(struct roles *roles, const struct scan_request *request,
                        struct sheet *sheet)
{
    const size_t used[] = {roles->cost[SELF], roles->cost[TOTAL], roles->children,
                           roles->each[SELF], roles->each[TOTAL]};
    const struct kind *known = NULL;
    size_t known_column = NONE;
    bool fractional = false, timed = false, any = false;
    for (size_t i = 0; i < COUNT_OF(used); i++)
        if (used[i] != NONE) {
            const struct kind *kind = &roles->kinds[used[i]];
            known_column = kind->has_unit && !known ? used[i] : known_column;
            known = kind->has_unit && !known ? kind : known;
            fractional |= kind->fractional && i < 3;
            timed |= !(kind->meanings & (M_SAMPLES | M_BYTES | M_COUNT));
            any = true;
        }
    struct scale scale = known   ? roles->table->columns[known_column].title.scale
                         : timed ? find_unit(roles->table, request)
                                 : (struct scale){0};
    sheet->unit = known ? known->unit : scale.factor ? scale.unit : UNIT_COUNT;
    sheet->unit_known = any;
    sheet->unitless = !known && !scale.factor && (fractional || (timed && any));
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        if (used[i] == NONE || roles->kinds[used[i]].has_unit || sheet->unitless)
            continue;
        if (known && !scale.factor)
            roles->doubt = used[i];
        for (size_t row = 0; row < roles->table->rows.count; row++) {
            struct figure *figure = &cell_at(roles, row, used[i])->figure;
            *figure = scale.factor
                          ? figure_times(*figure, (double)scale.factor)
                          : (struct figure){figure->value, figure->step > 1 ? figure->step : 0};
        }
    }
}

/*
 * The indents of a tree start at the first row's, and grow by one step at a time. Names also move
 * when they are aligned to the right, when wide numbers push them, and by a stray blank.
 */
static bool is_indented(const struct roles *roles)
{
    const struct table_row *rows = roles->table->rows.at;
    int64_t step = 0, first = rows[0].indent, above = first;
    bool ragged = roles->table->separator, pushed = true;
    size_t indented = 0;
    for (size_t i = 1; i < roles->rows; i++) {
        int64_t indent = rows[i].indent;
        ragged |= rows[i].indent + (int64_t)text_at(roles->table, i, roles->table->name).len !=
                  rows[0].indent + (int64_t)text_at(roles->table, 0, roles->table->name).len;
        step = step || indent <= above ? step : indent - above;
        if (indent < first ||
            (indent > above && above > first && labs(indent - above - step) > 1 + step / 2))
            return false;
        above = indent;
        indented += indent > first;
        pushed &= rows[i].gap == rows[0].gap;
    }
    bool stray = step == 1 && indented == 1 && roles->rows > 3;
    return step && !pushed && !stray && (ragged || roles->rows < 3);
}

static struct row make_row(const struct roles *roles, size_t index)
{
    const struct table *table = roles->table;
    struct row row = row_at(table->rows.at[index].line);
    row.name = text_at(table, index, table->name);
    row.module = text_at(table, index, roles->module);
    row.file = text_at(table, index, roles->file);
    row.indent = roles->depth == NONE
                     ? table->rows.at[index].indent
                     : (int64_t)fmin(fmax(figure_at(roles, index, roles->depth).value, 0), 1e9);
    row.source_line = (int64_t)fmin(fmax(figure_at(roles, index, roles->line).value, 0), 1e9);
    struct figure calls = figure_at(roles, index, roles->calls);
    row.calls = has(calls) ? (int64_t)fmin(calls.value, 0x1p61) : UNKNOWN;
    for (enum side side = SELF; side < SIDES; side++) {
        row.cost[side] = figure_at(roles, index, roles->cost[side]);
        row.each[side] = figure_at(roles, index, roles->each[side]);
        row.percent[side] = roles->percent[side] != NONE || roles->cost[side] == NONE
                                ? figure_at(roles, index, roles->percent[side])
                                : cell_at(roles, index, roles->cost[side])->share;
        if (!has(row.cost[side]) && has(calls))
            row.cost[side] = figure_times(row.each[side], calls.value);
    }
    if (roles->children != NONE)
        row.cost[TOTAL] = figure_sum(row.cost[SELF], figure_at(roles, index, roles->children));
    return row;
}

/* A function or a timer may be named "total" too, but its self is not all that it includes. */
static bool sums_others(const struct roles *roles, const struct row *first)
{
    struct figure others = NO_FIGURE;
    for (size_t i = 1; i < roles->rows; i++)
        others = figure_sum(others, figure_at(roles, i, roles->cost[SELF]));
    return roles->table->rows.count > 1 && roles_is_sum_name(first->name) &&
           (figures_agree(first->cost[SELF], first->cost[TOTAL]) ||
            (!figure_exceeds(others, first->cost[SELF]) &&
             figure_exceeds(figure_sum(others, first->cost[SELF]), first->cost[TOTAL])));
}

static void fill_sheet(const struct roles *roles, struct sheet *sheet)
{
    const struct table *table = roles->table;
    sheet->plain = roles->plain;
    sheet->columns = describe(roles);
    struct figure outermost = NO_FIGURE; /* a total that the sum's row repeats */
    for (size_t i = 0; i < table->rows.count; i++) {
        struct row row = make_row(roles, i);
        bool is_sum = i == roles->rows; /* unless it is a function that is named "sum" */
        for (size_t other = 0; is_sum && other < sheet->rows.count; other++)
            is_sum = !figure_exceeds(sheet->rows.at[other].cost[SELF], row.cost[SELF]);
        if (is_sum || (!i && sheet->nesting == LIST && sums_others(roles, &row))) {
            sheet->whole = row.cost[has(row.cost[SELF]) ? SELF : TOTAL];
            outermost = row.cost[TOTAL];
            continue;
        }
        VEC_PUSH(sheet->rows, row);
        if (has(outermost) && row.cost[TOTAL].value == outermost.value)
            sheet->whole = outermost;
    }
}

bool table_to_sheet(const struct table *table, const struct scan_request *request,
                    struct sheet *sheet, struct diag *diag)
{
    struct roles roles;
    bool is_profile = roles_find(&roles, table, request->tool->traits);
    if (is_profile) {
        sheet->nesting = roles.depth != NONE || is_indented(&roles) ? TREE : LIST;
        if (roles.doubt != NONE && sheet->nesting == LIST)
            refuse_in_doubt(&roles, "its percents are not in proportion to any cost", diag);
        roles.doubt = roles.cost[roles.cost[SELF] == NONE];
        if (roles.doubt != NONE && table_has_twin(table, roles.doubt))
            refuse_in_doubt(&roles, "another has the same title", diag);
        roles.doubt = NONE; /* in a tree, percents may be of the parent */
        settle_unit(&roles, request, sheet);
        if (roles.doubt != NONE)
            refuse_in_doubt(&roles, "it has no unit, and the other cost has", diag);
        fill_sheet(&roles, sheet);
    }
    free(roles.cells);
    return is_profile;
}
