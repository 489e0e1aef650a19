/* Finds the columns of a table, and the words of its header that stand for each. */
#include "parsers/printed/roles.h"

enum { ROWS_SURVEYED = 16 };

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
        bool leads = i + 1 < words->count && field_touches(word, word + 1) && last &&
                     (str_is(word[1].text, "of") ||
                      !(title_read(last->text).meanings & (M_COST | M_CHILDREN)));
        if (last && field_touches(last, word) &&
            (!singly || strchr("([", word->text.ptr[0]) || (str_is(word->text, "%") && !leads) ||
             str_is(last->text, "%") || str_is(last->text, "#")))
            field_join(last, *word);
        else
            fields_push(titles, *word);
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
            field_join(&titles->at[titles->count - 1], units.at[i]);
        else
            fields_push(titles, units.at[i]);
}

static bool is_spaced(const struct fields *row)
{
    for (size_t i = 1; i < row->count; i++)
        if (!field_touches(&row->at[i - 1], &row->at[i]))
            return true;
    return false;
}

/* One title over a cost and its percent belongs to both. */
static void title_pair(struct table *table, const struct field *piece, const struct fields *model)
{
    size_t left =
        fields_nearest(model, &(struct field){.start = piece->start, .end = piece->start + 1});
    if (left + 1 == model->count || !model->at[left].is_figure ||
        field_distance(&model->at[left + 1], piece) >= 0 ||
        str_ends(model->at[left].text, STR("%")) || !str_ends(model->at[left + 1].text, STR("%")) ||
        title_read(piece->text).meanings & M_PERCENT)
        return;
    struct fields words, titles;
    fields_of_words(piece->text, &words);
    group_by_sense(&words, &titles);
    for (size_t i = 0; titles.count == 1 && i < 2; i++) {
        strbuf_truncate(&table->columns[left + i].text, 0);
        strbuf_printf(&table->columns[left + i].text, "%.*s%s", (int)piece->text.len,
                      piece->text.ptr, i ? " %" : "");
    }
}

/* Each word goes to the field under it; one with none goes with the next, or starts a column. */
static bool title_by_place(struct table *table, const struct fields *words, struct fields *model)
{
    struct fields pieces;
    group_words(words, false, &pieces);
    for (size_t i = 0; i < pieces.count; i++) {
        if (field_distance(&model->at[fields_nearest(model, &pieces.at[i])], &pieces.at[i]) <= 0)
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
        size_t column = fields_nearest(model, &words->at[i]);
        for (size_t next = i; field_distance(&model->at[column], &words->at[next]) >= 0 &&
                              next + 1 < words->count &&
                              field_touches(&words->at[next], &words->at[next + 1]) &&
                              model->at[MIN(column + 1, model->count - 1)].is_figure &&
                              !strchr("([%", words->at[i].text.ptr[0]);)
            column = fields_nearest(model, &words->at[++next]);
        add_to_title(&table->columns[column], words->at[i].text);
    }
    for (size_t i = 0; i < pieces.count; i++)
        title_pair(table, &pieces.at[i], model);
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
 * Another line of the header: its words go with the titles that they touch. Titles
 * that repeat are told apart by a word that spans several columns.
 */
static bool add_other_line(struct table *table, struct str line, const struct fields *model,
                           bool is_above)
{
    struct fields words;
    fields_of_words(line, &words);
    for (size_t i = 0; i < words.count; i++)
        if ((is_above &&
             !(title_read(words.at[i].text).meanings &
               (M_COST | M_PERCENT | M_EACH | M_CALLS | M_BYTES | M_ASIDE | M_COUNT))) ||
            line_is_rule(words.at[i].text) ||
            field_distance(&model->at[fields_nearest(model, &words.at[i])], &words.at[i]) > 1 ||
            !model->at[fields_nearest(model, &words.at[i])].is_figure ||
            line_count_figures(words.at[i].text))
            return false;
    bool twins[MOST_COLUMNS];
    for (size_t i = 0; i < table->width; i++)
        twins[i] = table_has_twin(table, i);
    for (size_t i = 0; i < words.count; i++) {
        size_t column = fields_nearest(model, &words.at[i]);
        add_to_title(&table->columns[column], words.at[i].text);
        twins[column] = false;
    }
    for (size_t i = 0; words.count && i < table->width; i++)
        if (twins[i])
            add_to_title(&table->columns[i], words.at[fields_nearest(&words, &model->at[i])].text);
    return words.count > 0;
}

/* The row that shows the columns best: one that has as many fields as there are titles. */
static bool find_model(const struct table *table, line_list lines, size_t titles,
                       struct fields *model)
{
    size_t best = 0;
    for (size_t i = table->header; i < MIN(lines.count, table->header + ROWS_SURVEYED); i++) {
        struct fields fields;
        fields_split(lines.at[i], table->separator, &fields);
        size_t figures = fields_count_figures(&fields);
        if (line_is_rule(lines.at[i]) || !figures || figures == fields.count ||
            line_is_remark(lines.at[i], table->separator)) {
            if (best ? !line_is_rule(lines.at[i]) && !figures : i > table->header + 2)
                break;
            continue;
        }
        bool is_footer =
            best && figures < fields_count_figures(model) &&
            (2 * figures < fields_count_figures(model) || roles_is_sum_name(fields.at[0].text));
        size_t score = fields.count == titles && !is_footer ? 2 + fields_count_telling(&fields)
                       : best                               ? 0
                                                            : 1;
        if (score > best) {
            best = score;
            *model = fields;
        }
    }
    return best && model->count <= MOST_COLUMNS && (!table->separator || best > 1);
}

static size_t count_flush(const struct fields *words, const struct fields *model, int64_t shift)
{
    size_t flush = 0;
    for (size_t i = 0; i < words->count; i++)
        for (size_t column = 0; column < model->count; column++)
            flush += words->at[i].end + shift == model->at[column].end;
    return flush;
}

/* The first line of a paste often loses its indent. Titles that end with their fields show it. */
static void restore_indent(struct fields *words, const struct fields *model)
{
    enum { MOST_LOST = 40 };
    int64_t best = 0;
    for (int64_t shift = 1; !words->at[0].start && shift <= MOST_LOST; shift++) {
        size_t flush = count_flush(words, model, shift);
        if (flush > 2 && flush > count_flush(words, model, best) + !best)
            best = shift;
    }
    for (size_t i = 0; i < words->count; i++) {
        words->at[i].start += best;
        words->at[i].end += best;
    }
}

static bool read_titles(struct table *table, line_list lines, struct fields *model)
{
    struct str header = lines.at[table->header - 1];
    struct fields titles, words;
    for (const char *separator = "\t,;|"; *separator; separator++) {
        table->separator = *separator;
        fields_split(header, *separator, &titles);
        if (titles.count > 1 && fields_can_be_titles(&titles) &&
            find_model(table, lines, titles.count, model))
            break;
        table->separator = 0;
    }
    if (!table->separator) {
        fields_of_words(header, &words);
        group_words(&words, false, &titles);
        if (!find_model(table, lines, titles.count, model))
            return false;
        restore_indent(&words, model);
        group_words(&words, titles.count != model->count, &titles);
        bool collapsed = !str_find(str_trim(header), STR("  ")) && !is_spaced(model);
        if (titles.count != model->count && collapsed)
            group_by_sense(&words, &titles);
        if (titles.count != model->count && collapsed)
            return false;
        /* Words that stand right over the fields are believed before any count. */
        for (size_t i = 0; titles.count == model->count && i < titles.count; i++)
            if (model->at[i].is_figure && str_find(header, STR("  ")) &&
                fields_nearest(model, &titles.at[i]) != i &&
                (!title_read(titles.at[i].text).meanings ||
                 (i && field_touches(&titles.at[i - 1], &titles.at[i]) &&
                  field_distance(&model->at[i - 1], &titles.at[i]) < 0 &&
                  title_goes_on(titles.at[i - 1].text, titles.at[i].text))))
                titles.count = 0;
        if (titles.count != model->count && !title_by_place(table, &words, model))
            return false;
    }
    bool by_count = !table->columns[0].text.count && !table->columns[1].text.count &&
                    titles.count == model->count;
    table->width = model->count;
    for (size_t i = 0; by_count && i < table->width; i++)
        add_to_title(&table->columns[i], titles.at[i].text);
    size_t below = table->header;
    while (!table->separator && below < MIN(lines.count, table->header + 2) &&
           add_other_line(table, lines.at[below], model, false))
        below++;
    if (!table->separator && below == table->header && table->header > 1)
        add_other_line(table, lines.at[table->header - 2], model, true);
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

bool header_read(struct table *table, line_list lines, struct fields *model)
{
    return read_titles(table, lines, model) && find_name(table, model);
}
