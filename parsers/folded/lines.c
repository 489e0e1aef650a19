/*
 * Folded stacks have no magic, and many logs, tables and texts have lines that end in a number. So
 * detection looks at what precedes the number: it must read as names of code.
 */
#include "parsers/folded/lines.h"

enum number_status folded_number(struct str word, enum decimal_mark mark,
                                 struct printed_number *number)
{
    str_skip(&word, STR("+"));
    struct str rest = word;
    enum number_status status = number_take(&rest, mark, number);
    if (status == NUMBER_OK && !rest.len)
        return status;
    if (status == NUMBER_TOO_LARGE || status == NUMBER_AMBIGUOUS) {
        for (size_t i = 0; i < word.len; i++)
            if (!is_digit(word.ptr[i]) && !strchr(".,'eE+-", word.ptr[i]))
                return NUMBER_MISSING;
        return status;
    }
    if (str_starts(word, STR("-")))
        return NUMBER_MISSING;
    /* What programs write and people do not: .5 and 1e3. */
    for (number->decimals = 9; number->decimals >= 0; number->decimals -= 9)
        if (str_to_scaled(word, number->decimals, &number->digits))
            return NUMBER_OK;
    int64_t shrunk;
    return str_to_scaled(word, -400, &shrunk) ? NUMBER_TOO_LARGE : NUMBER_MISSING;
}

bool folded_is_number(struct str word)
{
    struct printed_number number;
    if (!str_skip(&word, STR("-")))
        str_skip(&word, STR("\u2212"));
    return folded_number(word, MARK_POINT, &number) != NUMBER_MISSING;
}

/* The next line that is neither empty nor a comment, nor cut off by the end of the head. */
static bool next_data_line(struct str *head, bool whole, struct str *line)
{
    while (str_next_line(head, line) && (whole || head->len))
        if ((*line = str_trim(*line)).len && line->ptr[0] != '#')
            return true;
    return false;
}

struct folded_layout folded_layout(struct str head, bool whole, const line_numbers *remarks)
{
    enum decimal_mark marks[2] = {MARK_UNKNOWN, MARK_UNKNOWN}; /* by column, from the right */
    size_t pairs = 0, singles = 0;
    bool unterminated =
        head.len && head.ptr[head.len - 1] != '\n' && head.ptr[head.len - 1] != '\r';
    size_t number = 0, passed = 0;
    for (struct str line; str_next_line(&head, &line) && (whole || head.len);) {
        bool is_remark = passed < remarks->count && remarks->at[passed] == number + 1;
        passed += is_remark;
        number++;
        if (is_remark || !(line = str_trim(line)).len || line.ptr[0] == '#')
            continue;
        struct str last = folded_last_word(&line);
        if (!line.len || !folded_is_number(last))
            continue;
        marks[0] = marks[0] ? marks[0] : number_mark_of(last);
        struct str other = folded_last_word(&line);
        if (line.len && folded_is_number(other)) {
            pairs++;
            marks[1] = marks[1] ? marks[1] : number_mark_of(other);
        } else if (head.len || !unterminated || pairs < 2) { /* else it lost its second weight */
            singles++;
        }
    }
    bool differential = pairs && !singles;
    return (struct folded_layout){differential, marks[differential && !marks[0]]};
}

/* True if the text holds something of this shape, in which 0 stands for any digit. */
static bool holds_shape(struct str text, struct str shape)
{
    for (; text.len >= shape.len; text = str_after(text, 1)) {
        size_t i = 0;
        while (i < shape.len &&
               (shape.ptr[i] == '0' ? is_digit(text.ptr[i]) : text.ptr[i] == shape.ptr[i]))
            i++;
        if (i == shape.len)
            return true;
    }
    return false;
}

static bool starts_like_a_log(struct str stack)
{
    struct str root = str_cut(&stack, ';');
    root.len = MIN(root.len, 80);
    return holds_shape(root, STR("00:00:00")) || holds_shape(root, STR("0000-00-00")) ||
           holds_shape(root, STR("00.00.0000")) || holds_shape(root, STR("0/00/0000"));
}

/* Semicolons that join two names. In prose, a space follows one; in a table, often a number. */
static size_t count_joints(struct str stack)
{
    size_t joints = 0;
    for (str_cut(&stack, ';'); stack.len;) {
        struct str name = str_cut(&stack, ';');
        joints +=
            name.len && !is_blank(name.ptr[0]) && name.ptr[0] != '"' && !folded_is_number(name);
    }
    return joints;
}

/* One word, or a few that carry a parameter list or a scope. */
static bool is_like_a_symbol(struct str name)
{
    size_t depth = 0, blanks = 0;
    bool code = false, letters = false;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (c == '(' || c == '<' || c == '[')
            depth++;
        else if (depth && (c == ')' || c == '>' || c == ']'))
            depth--;
        else if (!depth && (c == ',' || c == '\t' || c == '"' || c == ';'))
            return false;
        blanks += !depth && c == ' ';
        code |= c == '(' || (c == ':' && i && name.ptr[i - 1] == ':');
        letters |= (unsigned char)c >= 'A';
    }
    return letters && blanks <= (code ? 3 : 0) && !strchr(":=", name.ptr[name.len - 1]) &&
           (!is_digit(name.ptr[0]) || str_starts(name, STR("0x")));
}

static size_t count_semicolons(struct str line)
{
    size_t count = 0;
    for (size_t i = 0; i < line.len; i++)
        count += line.ptr[i] == ';';
    return count;
}

struct census {
    size_t joined, symbols, phrases; /* lines that end in a weight, by what precedes it */
    size_t others;
    size_t header_semicolons; /* of a line without a weight, while all later lines have as many */
};

static void count_line(struct census *census, struct str line)
{
    size_t semicolons = count_semicolons(line);
    struct str stack = line;
    if (!folded_is_number(folded_last_word(&stack)) || starts_like_a_log(stack)) {
        census->others++;
        if (!census->joined)
            census->header_semicolons = semicolons;
        return;
    }
    if (semicolons != census->header_semicolons)
        census->header_semicolons = 0;
    struct str shorter = stack;
    struct str number = folded_last_word(&shorter);
    bool paired = folded_is_number(number);
    /* One blank divides the two weights of a difference; more make the columns of a table. */
    bool aligned = paired && number.ptr + number.len + 2 < line.ptr + line.len &&
                   is_blank(number.ptr[number.len + 1]);
    if (paired)
        stack = shorter;
    if (count_joints(stack))
        census->joined++;
    else if (!aligned && is_like_a_symbol(stack))
        census->symbols++;
    else
        census->phrases++;
}

/* A first stack that is longer than all that detection sees. Minified code has braces. */
static bool is_one_deep_stack(struct str head)
{
    enum { LONG_LINE = 1 << 20, LONG_NAME = 2000 };
    struct str line;
    return next_data_line(&head, true, &line) && line.len > LONG_LINE &&
           count_joints(line) > line.len / LONG_NAME && !str_find(line, STR(";}")) &&
           !str_find(line, STR("\":"));
}

enum confidence folded_sniff(struct str head, bool whole)
{
    if (memchr(head.ptr, '\0', MIN(head.len, 256)))
        return SNIFF_NO;
    struct census census = {0};
    for (struct str rest = head, line; next_data_line(&rest, whole, &line);)
        count_line(&census, line);

    size_t named = census.joined + census.symbols;
    if (!named)
        return !whole && !census.others && is_one_deep_stack(head) ? SNIFF_MAYBE : SNIFF_NO;
    if (census.header_semicolons || named + census.phrases < census.others)
        return SNIFF_NO;
    if (!census.joined)
        return !census.others && named > census.phrases ? SNIFF_MAYBE : SNIFF_NO;
    if (!census.others && census.joined > census.symbols + census.phrases)
        return SNIFF_LIKELY;
    return named * 3 >= census.phrases + census.others ? SNIFF_MAYBE : SNIFF_NO;
}
