/* Cuts a table into cells, whether separators divide them or they are aligned under the titles. */
#include "parsers/printed/table.h"

#include "parsers/common/cells.h"
#include "parsers/common/paste.h"

enum { LONGEST_HEADER = 1000, ROWS_SURVEYED = 16, MOST_FIELDS = 2 * MOST_COLUMNS };

struct field {
    struct str text;
    int64_t start, end; /* columns of the line */
    bool is_figure;
};

struct fields {
    size_t count;
    struct field at[MOST_FIELDS];
};

static const struct figure_style any_style = {MARK_POINT, 0};

static bool is_figure(struct str text)
{
    struct cell_reading cell;
    return figure_read(text, any_style, &cell);
}

/* The length of the lines and arrows with which a tree is drawn before a name. */
static size_t drawing_length(struct str text)
{
    size_t length = 0, kept = 0;
    while (length < text.len) {
        char c = text.ptr[length];
        bool wide = c == '\xe2' && text.len - length >= 3 && text.ptr[length + 1] &&
                    strchr("\x80\x86\x94\x95\x96", text.ptr[length + 1]);
        if (!wide && (!c || !strchr(" \t|`+-\\.>*_=:#", c)))
            break;
        length += wide ? 3 : 1;
        if (wide || is_blank(c) || c == '|' || (length - kept > 1 && c != '_') ||
            (kept && text.ptr[kept - 1] == '|'))
            kept = length;
    }
    return length == text.len ? length : kept;
}

bool table_is_rule(struct str line)
{
    return line.len && drawing_length(line) == line.len;
}

static void join(struct field *field, struct field next)
{
    field->text = str_between(field->text.ptr, next.text.ptr + next.text.len);
    field->end = next.end;
}

/* The last field takes whatever there is no room for. */
static void push(struct fields *fields, struct field field)
{
    if (fields->count < MOST_FIELDS)
        fields->at[fields->count++] = field;
    else
        join(&fields->at[MOST_FIELDS - 1], field);
}

static void split_words(struct str line, struct fields *words)
{
    words->count = 0;
    int64_t column = 0;
    for (size_t at = 0; at < line.len;) {
        if (is_blank(line.ptr[at])) {
            column = line.ptr[at++] == '\t' ? column / 8 * 8 + 8 : column + 1;
            continue;
        }
        struct field word = {.text = {line.ptr + at, 0}, .start = column};
        for (; at < line.len && !is_blank(line.ptr[at]); at++, word.text.len++)
            column += (line.ptr[at] & 0xC0) != 0x80;
        word.end = column;
        push(words, word);
    }
}

static bool touches(const struct field *left, const struct field *right)
{
    return left->text.ptr + left->text.len + 1 == right->text.ptr && right->text.ptr[-1] == ' ';
}

/* How many of the words make up one figure, with its unit and its percent in brackets. */
static size_t figure_words(const struct field *words, size_t count)
{
    enum { MOST = 4 };
    if (str_is(words[0].text, "-") || str_is(words[0].text, "--"))
        return count == 1 || !touches(&words[0], &words[1]) || is_figure(words[1].text);
    size_t taken = 0;
    for (size_t n = 0; n < MIN(count, MOST); n++) {
        if (n && (is_digit(words[n].text.ptr[0])
                      ? !str_is(words[n - 1].text, "(")
                      : words[n].start - words[n - 1].end > 2 && words[n].text.ptr[0] != '('))
            break;
        if (is_figure(str_between(words[0].text.ptr, words[n].text.ptr + words[n].text.len)))
            taken = n + 1;
    }
    return taken;
}

/* A field is a figure, or words with one blank between them. */
static void split_aligned(struct str line, struct fields *fields)
{
    struct fields words;
    split_words(line, &words);
    fields->count = 0;
    for (size_t i = 0; i < words.count;) {
        struct field field = words.at[i];
        size_t taken = figure_words(&words.at[i], words.count - i);
        field.is_figure = taken > 0;
        i += MAX(taken, 1);
        join(&field, words.at[i - 1]);
        struct field *last = fields->count ? &fields->at[fields->count - 1] : NULL;
        if (last && !last->is_figure && !field.is_figure &&
            (touches(last, &field) || table_is_rule(last->text)))
            join(last, field);
        else
            push(fields, field);
    }
}

size_t table_count_figures(struct str line)
{
    struct fields fields;
    split_aligned(line, &fields);
    size_t figures = 0;
    for (size_t i = 0; i < fields.count; i++)
        figures += fields.at[i].is_figure && !table_is_rule(fields.at[i].text);
    return figures;
}

static void split_separated(struct str line, char separator, struct fields *fields)
{
    fields->count = 0;
    bool quoted = false;
    for (size_t at = 0, start = 0; at <= line.len; at++) {
        quoted ^= at < line.len && line.ptr[at] == '"';
        if (at < line.len && (quoted || line.ptr[at] != separator))
            continue;
        struct str text = {line.ptr + start, at - start}, inner = str_trim(text);
        if (inner.len > 1 && str_ends(inner, STR("\"")) && str_skip(&inner, STR("\"")))
            text = (struct str){inner.ptr, inner.len - 1};
        push(fields, (struct field){.text = text, .is_figure = is_figure(text)});
        start = at + 1;
    }
}

static void split(const struct table *table, struct str line, struct fields *fields)
{
    if (table->separator)
        split_separated(line, table->separator, fields);
    else
        split_aligned(line, fields);
}

static int64_t distance(const struct field *a, const struct field *b)
{
    return MAX(a->start, b->start) - MIN(a->end, b->end);
}

static size_t nearest(const struct fields *fields, const struct field *to)
{
    size_t best = 0;
    for (size_t i = 1; i < fields->count; i++)
        if (distance(&fields->at[i], to) < distance(&fields->at[best], to))
            best = i;
    return best;
}

static void add_to_title(struct column *column, struct str text)
{
    strbuf_puts(&column->text, column->text.count ? " " : "");
    strbuf_add(&column->text, str_trim(text));
}

/* Words between wide gaps; or with `singly`, words with only their signs and units. */
static void group_words(const struct fields *words, bool singly, struct fields *titles)
{
    titles->count = 0;
    for (size_t i = 0; i < words->count; i++) {
        const struct field *word = &words->at[i];
        struct field *last = titles->count ? &titles->at[titles->count - 1] : NULL;
        bool leads = i + 1 < words->count && touches(word, word + 1) && last &&
                     !(title_read(last->text).meanings & (M_COST | M_CHILDREN));
        if (last && touches(last, word) &&
            (!singly || strchr("([", word->text.ptr[0]) || (str_is(word->text, "%") && !leads) ||
             str_is(last->text, "%") || str_is(last->text, "#")))
            join(last, *word);
        else
            push(titles, *word);
    }
}

/* Where blanks were collapsed, only the words can say where a title ends. */
static void group_by_sense(const struct fields *words, struct fields *titles)
{
    struct fields units;
    group_words(words, true, &units);
    titles->count = 0;
    for (size_t i = 0; i < units.count; i++)
        if (titles->count && title_goes_on(titles->at[titles->count - 1].text, units.at[i].text))
            join(&titles->at[titles->count - 1], units.at[i]);
        else
            push(titles, units.at[i]);
}

static bool is_spaced(const struct fields *row)
{
    for (size_t i = 1; i < row->count; i++)
        if (!touches(&row->at[i - 1], &row->at[i]))
            return true;
    return false;
}

/* Each word goes to the field under it; one with none goes with the next, or starts a column. */
static bool title_by_place(struct table *table, const struct fields *words, struct fields *model)
{
    struct fields pieces;
    group_words(words, false, &pieces);
    for (size_t i = 0; i < pieces.count; i++) {
        if (distance(&model->at[nearest(model, &pieces.at[i])], &pieces.at[i]) <= 0)
            continue;
        size_t at = model->count;
        if (at >= MOST_COLUMNS)
            return false;
        for (model->count++; at && model->at[at - 1].start > pieces.at[i].start; at--)
            model->at[at] = model->at[at - 1];
        model->at[at] = pieces.at[i];
        model->at[at].is_figure = true;
    }
    for (size_t i = 0; i < words->count; i++) {
        size_t column = nearest(model, &words->at[i]);
        for (size_t next = i; distance(&model->at[column], &words->at[next]) >= 0 &&
                              next + 1 < words->count &&
                              touches(&words->at[next], &words->at[next + 1]) &&
                              model->at[MIN(column + 1, model->count - 1)].is_figure &&
                              !strchr("([%", words->at[i].text.ptr[0]);)
            column = nearest(model, &words->at[++next]);
        add_to_title(&table->columns[column], words->at[i].text);
    }
    return true;
}

bool table_has_twin(const struct table *table, size_t column)
{
    struct str title = strbuf_str(&table->columns[column].text);
    for (size_t i = 0; title.len && i < table->width; i++)
        if (i != column && str_equal(title, strbuf_str(&table->columns[i].text)))
            return true;
    return false;
}

/*
 * The other line of a header that has two: its words go with the titles that they touch. Titles
 * that repeat are told apart by a word that spans several columns.
 */
static bool add_second_line(struct table *table, struct str line, const struct fields *model)
{
    struct fields words;
    split_words(line, &words);
    for (size_t i = 0; i < words.count; i++)
        if (!(title_read(words.at[i].text).meanings &
              (M_COST | M_PERCENT | M_EACH | M_CALLS | M_BYTES | M_ASIDE | M_COUNT)) ||
            distance(&model->at[nearest(model, &words.at[i])], &words.at[i]) > 1 ||
            !model->at[nearest(model, &words.at[i])].is_figure || is_figure(words.at[i].text))
            return false;
    bool twins[MOST_COLUMNS];
    for (size_t i = 0; i < table->width; i++)
        twins[i] = table_has_twin(table, i);
    for (size_t i = 0; i < words.count; i++) {
        size_t column = nearest(model, &words.at[i]);
        add_to_title(&table->columns[column], words.at[i].text);
        twins[column] = false;
    }
    for (size_t i = 0; words.count && i < table->width; i++)
        if (twins[i])
            add_to_title(&table->columns[i], words.at[nearest(&words, &model->at[i])].text);
    return words.count > 0;
}

static size_t count_figures(const struct fields *fields)
{
    size_t figures = 0;
    for (size_t i = 0; i < fields->count; i++)
        figures += fields->at[i].is_figure && str_trim(fields->at[i].text).len;
    return figures;
}

/* A figure counts double, and a dash or an "n/a", which may stand for anything, not at all. */
static size_t count_telling(const struct fields *fields)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->count; i++) {
        struct cell_reading cell;
        count += !figure_read(fields->at[i].text, any_style, &cell) ? 1 : has(cell.figure) ? 2 : 0;
    }
    return count;
}

static bool is_remark(const struct table *table, struct str line)
{
    return !table->separator && !str_find(str_trim(line), STR("  ")) && paste_is_sentence(line);
}

/* The row that shows the columns best: one that has as many fields as there are titles. */
static bool find_model(const struct table *table, line_list lines, size_t titles,
                       struct fields *model)
{
    size_t best = 0;
    for (size_t i = table->header; i < MIN(lines.count, table->header + ROWS_SURVEYED); i++) {
        struct fields fields;
        split(table, lines.at[i], &fields);
        size_t figures = count_figures(&fields);
        if (table_is_rule(lines.at[i]) || !figures || figures == fields.count ||
            is_remark(table, lines.at[i])) {
            if (best ? !table_is_rule(lines.at[i]) && !figures : i > table->header + 2)
                break;
            continue;
        }
        size_t score = fields.count == titles ? 2 + count_telling(&fields) : best ? 0 : 1;
        if (score > best) {
            best = score;
            *model = fields;
        }
    }
    return best && model->count <= MOST_COLUMNS && (!table->separator || best > 1);
}

static bool read_header(struct table *table, line_list lines, struct fields *model)
{
    struct str header = lines.at[table->header - 1];
    struct fields titles, words;
    for (const char *separator = "\t,;|"; *separator; separator++) {
        table->separator = *separator;
        split_separated(header, *separator, &titles);
        if (titles.count > 1 && !count_figures(&titles) &&
            find_model(table, lines, titles.count, model))
            break;
        table->separator = 0;
    }
    if (!table->separator) {
        split_words(header, &words);
        group_words(&words, false, &titles);
        if (!find_model(table, lines, titles.count, model))
            return false;
        if (titles.count != model->count)
            group_words(&words, true, &titles);
        bool collapsed = !str_find(str_trim(header), STR("  ")) && !is_spaced(model);
        if (titles.count != model->count && collapsed)
            group_by_sense(&words, &titles);
        if (titles.count != model->count && collapsed)
            return false;
        /* Words that stand right over the fields are believed before any count. */
        for (size_t i = 0; titles.count == model->count && i < titles.count; i++)
            if (model->at[i].is_figure && !title_read(titles.at[i].text).meanings &&
                str_find(header, STR("  ")) && nearest(model, &titles.at[i]) != i)
                titles.count = 0;
        if (titles.count != model->count && !title_by_place(table, &words, model))
            return false;
    }
    bool by_count = !table->columns[0].text.count && !table->columns[1].text.count &&
                    titles.count == model->count;
    table->width = model->count;
    for (size_t i = 0; by_count && i < table->width; i++)
        add_to_title(&table->columns[i], titles.at[i].text);
    if (!table->separator && !add_second_line(table, lines.at[table->header], model) &&
        table->header > 1)
        add_second_line(table, lines.at[table->header - 2], model);
    return true;
}

/* The column of text with the most telling title, or else the first. */
static bool find_name(struct table *table, const struct fields *model)
{
    int best = 0;
    for (size_t i = 0; i < table->width; i++) {
        unsigned meanings =
            (table->columns[i].title = title_read(strbuf_str(&table->columns[i].text))).meanings;
        int rank = model->at[i].is_figure                                       ? 0
                   : meanings & M_FUNCTION                                      ? 5
                   : meanings & (M_MODULE | M_FILE)                             ? 1
                   : str_is_folded(strbuf_str(&table->columns[i].text), "name") ? 4
                   : meanings & M_NAME                                          ? 3
                                                                                : 2;
        if (rank > best) {
            best = rank;
            table->name = i;
        }
    }
    return best;
}

static bool kinds_agree(const struct table *table, const struct fields *model,
                        const struct fields *row)
{
    for (size_t i = 0; i < table->width; i++) {
        bool is_text = !row->at[i].is_figure;
        bool matters = table->columns[i].title.meanings & (M_COST | M_CALLS | M_COUNT) &&
                       !(table->columns[i].title.meanings & M_ASIDE);
        if (i == table->name ? !str_trim(row->at[i].text).len
                             : is_text && model->at[i].is_figure && (matters || !table->separator))
            return false;
    }
    return table->separator || !row->at[table->name].is_figure;
}

/* Makes the row as wide as the table: a name takes the fields too many, and gaps go by place. */
static bool fit_row(const struct table *table, const struct fields *model, struct fields *row,
                    bool adjacent)
{
    struct fields fitted = {.count = table->width};
    if (row->count >= table->width) {
        size_t extra = row->count - table->width;
        for (size_t i = 0; i < table->width; i++)
            fitted.at[i] = row->at[i > table->name ? i + extra : i];
        struct field *name = &fitted.at[table->name];
        join(name, row->at[table->name + extra]);
        name->is_figure &= !extra;
        /* A figure that stands apart is a column that the header lacks, not part of a name. */
        bool apart =
            extra && !table->separator &&
            ((row->at[table->name + extra].is_figure &&
              !touches(&row->at[table->name + extra - 1], &row->at[table->name + extra])) ||
             (row->at[table->name].is_figure &&
              !touches(&row->at[table->name], &row->at[table->name + 1])));
        if (!apart && kinds_agree(table, model, &fitted) && (adjacent || !extra)) {
            *row = fitted;
            return true;
        }
    }
    if (table->separator || !adjacent)
        return false;
    for (size_t i = 0; i < table->width; i++)
        fitted.at[i] = (struct field){.text = STR(""), .is_figure = true};
    for (size_t i = 0; i < row->count; i++) {
        size_t column = nearest(model, &row->at[i]);
        if (fitted.at[column].text.len ||
            (row->at[i].is_figure && distance(&model->at[column], &row->at[i]) >= 0))
            return false;
        fitted.at[column] = row->at[i];
    }
    *row = fitted;
    return kinds_agree(table, model, row);
}

static void add_row(struct table *table, size_t line, struct fields *row)
{
    struct field *name = &row->at[table->name];
    size_t drawn = drawing_length(name->text);
    drawn = drawn < name->text.len ? drawn : 0;
    int64_t indent = name->start + cell_indent_width((struct str){name->text.ptr, drawn});
    name->text = str_after(name->text, drawn);
    VEC_PUSH(table->rows,
             (struct table_row){line, indent, indent - (table->name ? name[-1].end : 0)});
    for (size_t i = 0; i < table->width; i++)
        VEC_PUSH(table->cells, str_trim(row->at[i].text));
}

/* Returns the line of a damaged row that has others after it, or 0. */
static size_t read_rows(struct table *table, line_list lines, const struct fields *model)
{
    size_t stray = 0, gaps = 0;
    for (size_t i = table->header; i < lines.count; i++) {
        if (!str_trim(lines.at[i]).len || table_is_rule(lines.at[i])) {
            gaps += !str_trim(lines.at[i]).len && table->rows.count;
            continue;
        }
        struct fields row;
        split(table, lines.at[i], &row);
        size_t figures = count_figures(&row);
        bool is_prose = is_remark(table, lines.at[i]) && figures < MAX(count_figures(model), 2);
        if (figures && !is_prose &&
            fit_row(table, model, &row, !gaps && 2 * figures >= count_figures(model))) {
            if (stray)
                return stray;
            add_row(table, i + 1, &row);
        } else if (stray || gaps || is_prose ||
                   (!figures && (table->rows.count || i > table->header + 1))) {
            break;
        } else if (figures) {
            stray = i + 1;
        }
        gaps = 0;
    }
    return 0;
}

size_t table_read(const struct scan_request *request, size_t index, struct sheet *sheet,
                  struct diag *diag)
{
    struct str header = request->lines.at[index];
    if (header.len > LONGEST_HEADER || index + 1 >= request->lines.count ||
        str_find(header, STR("=\"")) || str_find(header, STR("\":")) ||
        table_count_figures(header) ||
        !(title_read(header).meanings & (M_COST | M_PERCENT | M_EACH)))
        return 0;
    struct table table = {.header = index + 1};
    struct fields model;
    size_t last = 0;
    if (read_header(&table, request->lines, &model) && find_name(&table, &model)) {
        size_t damaged = read_rows(&table, request->lines, &model);
        if (table.rows.count && table_to_sheet(&table, request, sheet, diag)) {
            last = VEC_LAST(table.rows).line - 1;
            if (damaged)
                fail_at(diag, damaged,
                        "this row does not fit the columns of line %zu; mend it or take it out",
                        table.header);
        }
    }
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        free(table.columns[i].text.at);
    free(table.rows.at);
    free(table.cells.at);
    return last;
}
