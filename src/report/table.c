#include "src/report/table.h"

#include <inttypes.h>
#include <math.h>

static void row_clear(struct row *row)
{
    while (row->owned.count)
        free(row->owned.at[--row->owned.count]);
    row->cells.count = 0;
    strbuf_truncate(&row->guide, 0);
    strbuf_truncate(&row->suffix, 0);
}

void table_fill(const struct table *table, const void *item, struct row *row)
{
    void *zeros = item ? NULL : xcalloc(1, table->item_size);
    row_clear(row);
    table->fill(table->context, item ? item : zeros, row);
    free(zeros);
}

const void *table_item(const struct table *table, size_t i)
{
    if (table->next)
        return table->next(table->source);
    return i < table->count ? (const char *)table->items + i * table->item_size : NULL;
}

void row_free(struct row *row)
{
    row_clear(row);
    free(row->cells.at);
    free(row->guide.at);
    free(row->suffix.at);
    free(row->owned.at);
}

static struct cell *add(struct row *row, const char *key, const char *title, enum cell_type type,
                        bool known)
{
    VEC_PUSH(row->cells, (struct cell){.key = key, .title = title, .type = type, .known = known});
    return &VEC_LAST(row->cells);
}

struct cell *row_name(struct row *row, const char *key, const char *title,
                      const struct frame *frame)
{
    struct cell *cell = add(row, key, title, CELL_NAME, true);
    cell->frame = frame;
    cell->text = frame ? frame->name : "";
    return cell;
}

struct cell *row_text(struct row *row, const char *key, const char *title, const char *text)
{
    struct cell *cell = add(row, key, title, CELL_TEXT, text != NULL);
    cell->text = text;
    return cell;
}

struct cell *row_pairs(struct row *row, const char *key, const char *title, const pair_list *pairs)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < pairs->count; i++)
        strbuf_printf(&text, "%s%s=%s", i ? " " : "", pairs->at[i].key, pairs->at[i].value);
    struct cell *cell = row_text(row, key, title, row_own(row, strbuf_take(&text)));
    cell->pairs = pairs;
    return cell;
}

struct cell *row_value(struct row *row, const char *key, const char *title, int64_t value,
                       enum unit unit)
{
    struct cell *cell = add(row, key, title, CELL_VALUE, value != UNKNOWN);
    cell->number = value;
    cell->unit = unit;
    return cell;
}

struct cell *row_per_call(struct row *row, const char *key, const char *title, int64_t cost,
                          int64_t calls, enum unit unit)
{
    struct cell *cell = add(row, key, title, CELL_MEAN, cost != UNKNOWN && calls > 0);
    cell->number = cell->known ? cost / calls : UNKNOWN;
    cell->real = fraction_of(cost, calls);
    cell->unit = unit;
    return cell;
}

struct cell *row_real(struct row *row, const char *key, const char *title, enum cell_type type,
                      double value)
{
    struct cell *cell = add(row, key, title, type, isfinite(value));
    cell->real = value;
    return cell;
}

struct cell *row_percent(struct row *row, const char *title, int64_t part, int64_t whole)
{
    return row_real(row, NULL, title, CELL_PERCENT,
                    part == UNKNOWN ? NAN : fmin(fraction_of(part, whole), 1));
}

void row_bar(struct row *row, int64_t part, int64_t whole, enum tone tone)
{
    struct cell *bar = row_real(row, NULL, "", CELL_BAR, fraction_of(part, whole));
    bar->number = (int64_t)row->bar_cells;
    bar->tone = tone;
    bar->spare = UINT8_MAX;
}

void row_flag(struct row *row, const char *key, bool value)
{
    add(row, key, NULL, CELL_BOOL, true)->number = value;
}

const char *row_own(struct row *row, char *text)
{
    VEC_PUSH(row->owned, text);
    return text;
}

bool cell_is_number(const struct cell *cell)
{
    return cell->is_figure || (cell->type >= CELL_VALUE && cell->type <= CELL_RATIO);
}

static void format_bar(double fraction, int64_t cells, struct strbuf *out)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    long left = lround(fmin(fmax(fraction, 0), 1) * (double)cells * 8);
    for (int i = 0; i < cells; i++, left -= MIN(left, 8))
        strbuf_puts(out, text_glyph(eighths[MIN(left, 8)], left >= 4 ? "#" : " "));
}

static void format_known(const struct cell *cell, struct strbuf *out)
{
    switch (cell->type) {
    case CELL_NAME:
    case CELL_TEXT:
        strbuf_puts(out, cell->text);
        break;
    case CELL_VALUE:
        strbuf_puts(out, format_value(cell->number, cell->unit).text);
        break;
    case CELL_MEAN:
        strbuf_puts(out, format_mean(cell->real, cell->unit).text);
        break;
    case CELL_INTEGER:
        strbuf_printf(out, "%" PRId64, cell->number);
        break;
    case CELL_REAL:
        strbuf_printf(out, "%.*g", cell->all_digits ? 15 : 6, cell->real);
        break;
    case CELL_PERCENT:
        strbuf_puts(out, format_percent(cell->real).text);
        break;
    case CELL_RATIO:
        strbuf_printf(out, "%.2f%s", cell->real, text_glyph("×", "x"));
        break;
    case CELL_BAR:
        format_bar(cell->real, cell->number, out);
        break;
    case CELL_BOOL:
        strbuf_puts(out, cell->number ? "yes" : "no");
        break;
    }
}

void cell_format(const struct cell *cell, struct strbuf *out)
{
    if (cell->blank)
        return;
    if (!cell->known) {
        strbuf_putc(out, '-');
        return;
    }
    if (cell->guessed && cell->type != CELL_NAME)
        strbuf_putc(out, '~');
    if (cell->is_signed && (cell->type == CELL_VALUE ? cell->number > 0 : cell->real > 0))
        strbuf_putc(out, '+');
    format_known(cell, out);
}
