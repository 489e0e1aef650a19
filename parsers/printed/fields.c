#include "parsers/printed/fields.h"

#include "parsers/common/paste.h"
#include "parsers/printed/figure.h"

static const struct figure_style any_style = {MARK_POINT, 0};

static bool is_figure(struct str text)
{
    struct cell_reading cell;
    return figure_read(text, any_style, &cell);
}

size_t line_drawing_length(struct str text)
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

bool line_is_rule(struct str line)
{
    return line.len && line_drawing_length(line) == line.len;
}

void field_join(struct field *field, struct field next)
{
    field->text = str_between(field->text.ptr, next.text.ptr + next.text.len);
    field->end = next.end;
}

void fields_push(struct fields *fields, struct field field)
{
    if (fields->count < MOST_FIELDS)
        fields->at[fields->count++] = field;
    else
        field_join(&fields->at[MOST_FIELDS - 1], field);
}

void fields_of_words(struct str line, struct fields *words)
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
        fields_push(words, word);
    }
}

bool field_touches(const struct field *left, const struct field *right)
{
    return left->text.ptr + left->text.len + 1 == right->text.ptr && right->text.ptr[-1] == ' ';
}

/* How many of the words make up one figure, with its unit and its percent in brackets. */
static size_t figure_words(const struct field *words, size_t count)
{
    enum { MOST = 4 };
    if (str_is(words[0].text, "-") || str_is(words[0].text, "--"))
        return count == 1 || !field_touches(&words[0], &words[1]) || is_figure(words[1].text);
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
    fields_of_words(line, &words);
    fields->count = 0;
    for (size_t i = 0; i < words.count;) {
        struct field field = words.at[i];
        size_t taken = figure_words(&words.at[i], words.count - i);
        field.is_figure = taken > 0;
        i += MAX(taken, 1);
        field_join(&field, words.at[i - 1]);
        struct field *last = fields->count ? &fields->at[fields->count - 1] : NULL;
        if (last && !last->is_figure && !field.is_figure &&
            (field_touches(last, &field) || line_is_rule(last->text)))
            field_join(last, field);
        else
            fields_push(fields, field);
    }
}

size_t line_count_figures(struct str line)
{
    struct fields fields;
    split_aligned(line, &fields);
    size_t figures = 0;
    for (size_t i = 0; i < fields.count; i++)
        figures += fields.at[i].is_figure && !line_is_rule(fields.at[i].text);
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
        fields_push(fields, (struct field){.text = text, .is_figure = is_figure(text)});
        start = at + 1;
    }
}

int64_t field_distance(const struct field *a, const struct field *b)
{
    return MAX(a->start, b->start) - MIN(a->end, b->end);
}

size_t fields_nearest(const struct fields *fields, const struct field *to)
{
    size_t best = 0;
    for (size_t i = 1; i < fields->count; i++)
        if (field_distance(&fields->at[i], to) < field_distance(&fields->at[best], to))
            best = i;
    return best;
}

size_t fields_count_figures(const struct fields *fields)
{
    size_t figures = 0;
    for (size_t i = 0; i < fields->count; i++)
        figures += fields->at[i].is_figure && str_trim(fields->at[i].text).len;
    return figures;
}

size_t fields_count_telling(const struct fields *fields)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->count; i++) {
        struct cell_reading cell;
        count += !figure_read(fields->at[i].text, any_style, &cell) ? 1 : has(cell.figure) ? 2 : 0;
    }
    return count;
}

void fields_split(struct str line, char separator, struct fields *fields)
{
    if (separator)
        split_separated(line, separator, fields);
    else
        split_aligned(line, fields);
}

bool fields_can_be_titles(const struct fields *fields)
{
    size_t percentiles = 0;
    for (size_t i = 0; i < fields->count; i++) {
        struct str text = str_trim(fields->at[i].text);
        if (!fields->at[i].is_figure || !text.len || line_is_rule(text))
            continue;
        if (!str_is(text, "50%") && !str_is(text, "75%") && !str_is(text, "90%") &&
            !str_is(text, "95%") && !str_is(text, "99%"))
            return false;
        percentiles++;
    }
    return !percentiles || fields->count - percentiles > 2;
}

bool line_is_remark(struct str line, char separator)
{
    return !separator && !str_find(str_trim(line), STR("  ")) && paste_is_sentence(line);
}
