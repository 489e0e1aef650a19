/* Turns the groups that a tool's pattern matched into figures, names and rows. */
#include <math.h>

#include "parsers/common/cells.h"
#include "parsers/printed/scanner.h"

static struct cell_reading read_group(struct scanner *scanner, enum group group)
{
    struct cell_reading cell;
    struct str text = scanner->groups[group];
    if (!figure_read(text, scanner->style, &cell))
        fail_at(scanner->diag, scanner->line, "cannot read the value '%.*s'", STR_SHOWN(text));
    else if (cell.negative)
        fail_at(scanner->diag, scanner->line,
                "a cost is negative, as in a report of differences; give both profiles to diff");
    scanner->commas += (cell.mark == MARK_COMMA) - (cell.mark == MARK_POINT);
    return cell;
}

struct cell_reading scanner_read_cost(struct scanner *scanner, enum group group)
{
    struct cell_reading cell = read_group(scanner, group);
    struct scale bare;
    const char *unit = scanner->sheet ? scanner->sheet->layout->unit : NULL;
    unit = unit ? unit : scanner->tool->unit;
    struct cell_reading worth = scanner->unit;
    if (!worth.has_unit && unit && scale_find(str_of(unit), &bare))
        worth = (struct cell_reading){
            .figure.value = (double)bare.factor, .unit = bare.unit, .has_unit = true};
    if (cell.has_unit && cell.unit == UNIT_COUNT && worth.unit == UNIT_BYTES)
        cell.unit = UNIT_BYTES; /* 1.05M */
    if (!has(cell.figure) || cell.has_unit)
        return cell;
    if (worth.has_unit) {
        cell.figure = figure_times(cell.figure, worth.figure.value);
        cell.unit = worth.unit;
        cell.has_unit = cell.figure.value > 0;
    } else if (scanner->sheet && group != G_WHOLE &&
               (unit || cell.figure.value != floor(cell.figure.value))) {
        scanner->sheet->unitless = true;
    } else if (cell.figure.step == 1) {
        cell.figure.step = 0;
    }
    return cell;
}

static struct figure read_row_cost(struct scanner *scanner, enum group group)
{
    struct cell_reading cell = scanner_read_cost(scanner, group);
    struct sheet *sheet = scanner->sheet;
    bool is_blank = scanner->groups[group].ptr && !scanner->groups[group].len;
    /* "0 s" is not rounded to seconds. */
    if (is_blank || (cell.figure.value == 0 && cell.figure.step >= 1e9))
        return (struct figure){0, 0};
    if (cell.figure.value > 0 && sheet->unit_known && cell.unit != sheet->unit)
        fail_at(scanner->diag, scanner->line, "'%.*s' is not in %s, as the values before it are",
                STR_SHOWN(scanner->groups[group]), unit_name(sheet->unit));
    if (cell.figure.value > 0 || (has(cell.figure) && cell.unit && !sheet->unit_known)) {
        sheet->unit = cell.unit;
        sheet->unit_known = true;
    }
    return cell.figure;
}

static int64_t read_whole_number(struct scanner *scanner, enum group group, int64_t absent)
{
    struct figure figure = read_group(scanner, group).figure;
    return has(figure) ? (int64_t)MIN(figure.value, 0x1p61) : absent;
}

void scanner_read_names(struct scanner *scanner, struct row *row)
{
    struct str *const texts[] = {[G_NAME] = &row->name,
                                 [G_OWNER] = &row->owner,
                                 [G_MODULE] = &row->module,
                                 [G_FILE] = &row->file,
                                 [G_ID] = &row->id};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && scanner->groups[i].ptr)
            *texts[i] = str_trim(scanner->groups[i]);
    row->source_line = read_whole_number(scanner, G_LINE, row->source_line);
    row->source_column = read_whole_number(scanner, G_COLUMN, row->source_column);
}

void scanner_split_name(struct scanner *scanner, struct row *row)
{
    if (matcher_match(&scanner->frame, scanner->tool->frame, row->name, scanner->groups))
        scanner_read_names(scanner, row);
}

static void read_figures(struct scanner *scanner, struct row *row)
{
    row->cost[SELF] = read_row_cost(scanner, G_SELF);
    row->cost[TOTAL] = read_row_cost(scanner, G_TOTAL);
    if (scanner->groups[G_CHILDREN].ptr)
        row->cost[TOTAL] = figure_sum(row->cost[SELF], read_row_cost(scanner, G_CHILDREN));
    row->each[SELF] = scanner_read_cost(scanner, G_EACH).figure;
    row->percent[SELF] = read_group(scanner, G_SELF_PERCENT).figure;
    row->percent[TOTAL] = read_group(scanner, G_TOTAL_PERCENT).figure;
    for (enum side side = SELF; side < SIDES && scanner->tool->traits & FLOORED; side++)
        row->percent[side].value += row->percent[side].step / 2;
    row->calls =
        read_whole_number(scanner, G_CALLS, scanner->tool->traits & ONE_CALL_A_ROW ? 1 : UNKNOWN);
    row->calls += row->calls == UNKNOWN ? 0 : read_whole_number(scanner, G_RECURSIVE, 0);
}

struct row scanner_read_row(struct scanner *scanner, enum row_kind kind)
{
    const struct str *groups = scanner->groups;
    struct row row = row_at(scanner->line);
    row.kind = groups[G_OWN].ptr     ? ROW_OWN
               : groups[G_OPEN].ptr  ? ROW_OPEN
               : groups[G_CLOSE].ptr ? ROW_CLOSE
                                     : kind;
    row.thread = scanner->thread;
    row.block = scanner->block;
    struct str indent = groups[G_INDENT].ptr ? groups[G_INDENT] : STR("");
    row.indent = groups[G_INDENT].ptr
                     ? cell_indent_width(indent) + read_whole_number(scanner, G_DEEPER, 0)
                     : CHAINED;
    row.drawn_last = str_ends(indent, STR("└─ ")) || str_ends(indent, STR("`- ")) ||
                     str_ends(indent, STR("`---"));
    row.drawn_more = str_ends(indent, STR("├─ ")) || str_ends(indent, STR("|- ")) ||
                     str_ends(indent, STR("+---"));
    row.bars = scanner->request->lines.at[scanner->line - 1];
    row.fork = str_ends(indent, STR("+-")) ? (size_t)(indent.ptr - row.bars.ptr) + indent.len - 2
                                           : SIZE_MAX;
    row.has_callees = groups[G_MORE].ptr;
    row.file = scanner->part.file;
    row.follows_gap = scanner->follows_gap;
    scanner->follows_gap = false;
    if (scanner->tool->traits & TABBED) {
        const char *start = row.bars.ptr;
        row.self_column = (int32_t)cell_indent_width(str_between(start, groups[G_SELF].ptr));
        row.indent_column = (int32_t)cell_indent_width(str_between(start, groups[G_INDENT].ptr));
        row.name_column = (int32_t)cell_indent_width(str_between(start, groups[G_NAME].ptr));
    }
    read_figures(scanner, &row);
    scanner_read_names(scanner, &row);
    scanner_split_name(scanner, &row);
    return row;
}
