#include "parsers/jprofiler/grammar.h"

#include <ctype.h>

#include "parsers/common/cells.h"
#include "src/base/bounds.h"

/* Patterns work on bytes, so the wider characters are spelled out as UTF-8. */
#define SPACE "(?:[ \\t]|\\xc2?\\xa0|\\xe2\\x80[\\x87\\x89\\xaf])"
#define GAP SPACE "*+"
#define DASH GAP "(?:-|\\xe2\\x80[\\x90-\\x94]|\\xe2\\x88\\x92)" GAP
#define NUMBER "\\d++(?:(?:[.,' ]|\\xc2\\xa0|\\xe2\\x80[\\x87\\x89\\x99\\xaf])\\d++)*+"
#define PERCENT "\\d++(?:[.,]\\d++)?+"
/* Only µs starts outside ASCII, so it is known whatever a mailer has made of its first letter. */
#define UNIT "(?:(?:[mnu]|\\?\\??|[\\x80-\\xff]{1,6})?s|min|[mh]|[kmgt]i?b|bytes?|b)(?![a-z0-9])"
#define AMOUNT "(" NUMBER ")" GAP "(" UNIT ")"
/* Blanks, quote marks and tree drawing; a ticket's markup may open on the first row. */
#define INDENT "^(?:\\{[a-z:]++\\}|<pre>)?+([^0-9a-z]*+)"
#define KNOWN_WORD "(?:hot spot )?(?:inv|alloc|evt)\\."

/* An average or a self time after the amount. Both follow from the other figures. */
#define EXTRA "(?:" GAP "[[(][^])]{1,40}+[])]|" DASH NUMBER GAP UNIT "(?: self\\b)?+)"
/* The word may be translated. No space need follow a known one: editors of HTML drop it. */
#define COUNT DASH "(" NUMBER ")" GAP "((?>" KNOWN_WORD "|[^\\s\\d]++))" GAP
/* Anything but a dash or a digit, which would mean that the figures go on. */
#define NAME_STARTS "(?=[a-z_$<\\xc3-\\xe1\\xe3-\\xff]|[^\\s\\d\\xe2-]\\S*[a-z])()"

static const char node_text[] = INDENT "(?:(" PERCENT ")" GAP "%" DASH ")?+" AMOUNT EXTRA
                                       "{0,2}+(?:" COUNT "|" SPACE "++)" NAME_STARTS;
enum { NODE_INDENT = 1, NODE_PERCENT, NODE_AMOUNT, NODE_UNIT, NODE_COUNT, NODE_WORD, NODE_NAME };

#define SPOT_AVERAGE "(?:" GAP "(?:" NUMBER GAP UNIT "|n/a))?+"
#define SPOT_CALLS "(?:" GAP "(?:(" NUMBER ")|n/a))?+"

/* It starts at the self time, as the name before that may hold anything. */
static const char hot_spot_text[] =
    SPACE AMOUNT GAP "\\(" GAP "(" PERCENT ")" GAP "%" GAP "\\)" SPOT_AVERAGE SPOT_CALLS "$";
enum { SPOT_AMOUNT = 1, SPOT_UNIT, SPOT_PERCENT, SPOT_COUNT };

static const char opening_text[] = INDENT PERCENT GAP "%" GAP "(?:$|" DASH "(?:$|\\d))";
static const char fragment_text[] = "%" DASH "-?\\d|\\d" SPACE KNOWN_WORD "|\\(\\d++ %\\)";

static bool match(struct jprofiler_grammar *grammar, struct pattern **pattern, const char *text,
                  struct str line)
{
    if (!*pattern)
        *pattern = pattern_compile(text, PATTERN_ANY_CASE | PATTERN_BYTES, grammar->diag);
    return *pattern && pattern_match(*pattern, line, grammar->diag);
}

/* Spares most files the milliseconds that compiling the full patterns takes. */
static bool may_start_with_figure(struct str line)
{
    size_t at = 0;
    while (at < line.len && !isalnum((unsigned char)line.ptr[at]))
        at++;
    return at < line.len && (is_digit(line.ptr[at]) || line.ptr[0] == '{' || line.ptr[0] == '<');
}

static bool has_percent(struct str line)
{
    return line.len && memchr(line.ptr, '%', line.len);
}

bool jprofiler_opens_row(struct jprofiler_grammar *grammar, struct str line)
{
    return has_percent(line) && match(grammar, &grammar->opening, opening_text, line);
}

bool jprofiler_has_part_of_row(struct jprofiler_grammar *grammar, struct str line)
{
    return match(grammar, &grammar->fragment, fragment_text, line);
}

void jprofiler_grammar_free(struct jprofiler_grammar *grammar)
{
    pattern_free(grammar->node);
    pattern_free(grammar->hot_spot);
    pattern_free(grammar->opening);
    pattern_free(grammar->fragment);
}

/* Takes a number of up to 11 characters, in groups of three with commas. */
static inline bool take_grouped(struct str *text, struct str *taken, int64_t *value)
{
    size_t at = 0, length = MIN(text->len, 11);
    const char *digit = text->ptr;
    int64_t sum = 0;
    for (; at < MIN(length, 3) && is_digit(digit[at]); at++)
        sum = sum * 10 + (digit[at] - '0');
    for (; sum && at + 4 <= length && digit[at] == ',' && is_digit(digit[at + 1]) &&
           is_digit(digit[at + 2]) && is_digit(digit[at + 3]);
         at += 4)
        sum = ((sum * 10 + (digit[at + 1] - '0')) * 10 + (digit[at + 2] - '0')) * 10 +
              (digit[at + 3] - '0');
    *taken = (struct str){digit, at};
    *text = str_after(*text, at);
    *value = sum;
    return at == 1 || (at && digit[0] != '0');
}

/* A row just as JProfiler writes it in English. A large file is millions of these. */
static bool match_plain_node(struct str line, struct str rest, struct jprofiler_row *row)
{
    while (str_skip(&rest, STR(" ")))
        continue;
    row->indent = str_between(line.ptr, rest.ptr);
    row->unit = row->count = row->word = (struct str){0};
    row->figures = (struct jprofiler_figures){.calls = UNKNOWN};
    struct jprofiler_figures *figures = &row->figures;
    int64_t percent;
    if (!take_grouped(&rest, &row->percent, &percent) || percent > 100 || rest.len < 2 ||
        rest.ptr[0] != '.' || !is_digit(rest.ptr[1]))
        return false;
    figures->percent = (double)(percent * 10 + (rest.ptr[1] - '0')) / 10;
    row->percent.len += 2;
    rest = str_after(rest, 2);
    if (!str_skip(&rest, STR("% - ")) || !take_grouped(&rest, &row->amount, &figures->amount))
        return false;
    figures->unit = str_skip(&rest, STR(" µs "))   ? 1000
                    : str_skip(&rest, STR(" ms ")) ? 1000000
                    : str_skip(&rest, STR(" s "))  ? 1000000000
                                                   : 0;
    if (str_skip(&rest, STR("- "))) {
        row->word = STR("inv.");
        if (!take_grouped(&rest, &row->count, &figures->calls) || !str_skip(&rest, STR(" inv. ")))
            return false;
    }
    row->name = rest;
    return figures->unit && rest.len && (unsigned)(rest.ptr[0] | 0x20) - 'a' < 26;
}

bool jprofiler_match_node(struct jprofiler_grammar *grammar, struct str line,
                          struct jprofiler_row *row)
{
    /* In a deep tree most of a line is spaces, which the pattern would take one at a time. */
    struct str rest = line;
    while (str_starts(rest, STR("        ")))
        rest = str_after(rest, 8);
    if (match_plain_node(line, rest, row))
        return true;
    if (!may_start_with_figure(rest) || !match(grammar, &grammar->node, node_text, rest))
        return false;
    const struct pattern *node = grammar->node;
    struct str indent = pattern_group(node, NODE_INDENT);
    *row = (struct jprofiler_row){
        .indent = rest.len < line.len ? str_between(line.ptr, indent.ptr + indent.len) : indent,
        .percent = pattern_group(node, NODE_PERCENT),
        .amount = pattern_group(node, NODE_AMOUNT),
        .unit = pattern_group(node, NODE_UNIT),
        .count = pattern_group(node, NODE_COUNT),
        .word = pattern_group(node, NODE_WORD),
        .name = str_between(pattern_group(node, NODE_NAME).ptr, line.ptr + line.len),
    };
    return true;
}

bool jprofiler_match_hot_spot(struct jprofiler_grammar *grammar, struct str line,
                              struct jprofiler_row *row)
{
    enum { LONGEST_FIGURES = 160 };
    line = cell_trim(line);
    struct str figures = str_after(line, line.len - MIN(line.len, LONGEST_FIGURES));
    if (!has_percent(figures) || !match(grammar, &grammar->hot_spot, hot_spot_text, figures))
        return false;
    const struct pattern *spot = grammar->hot_spot;
    *row = (struct jprofiler_row){
        .percent = pattern_group(spot, SPOT_PERCENT),
        .amount = pattern_group(spot, SPOT_AMOUNT),
        .unit = pattern_group(spot, SPOT_UNIT),
        .count = pattern_group(spot, SPOT_COUNT),
    };
    row->name = cell_trim(str_between(line.ptr, row->amount.ptr));
    while (str_skip(&row->name, STR(">")))
        number_skip_spaces(&row->name);
    return row->name.len;
}

/* A name with spaces of its own, as "HTTP: /login" and SQL have, may hold brackets too. */
static struct str cut_spaced_name(struct str name, struct str first_word)
{
    if (jprofiler_is_qualified(first_word) && name.ptr[first_word.len + 1] == '(')
        return first_word;
    const struct str endings[] = {STR(" (line"), STR(" ["), STR(" <-"), STR("  ")};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *end = str_find(name, endings[i]);
        name = end ? str_between(name.ptr, end) : name;
    }
    return cell_trim(name);
}

/* A ticket's markup may close on the last row. */
static struct str without_markup(struct str name)
{
    const struct str marks[] = {STR("{code}"), STR("{noformat}"), STR("</pre>"), STR("```")};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (name.len > marks[i].len && str_ends(name, marks[i]))
            name.len -= marks[i].len;
    return cell_trim(name);
}

struct str jprofiler_function_name(struct str name)
{
    name = cell_trim(name);
    if (str_ends(name, STR("}")) || str_ends(name, STR(">")) || str_ends(name, STR("`")))
        name = without_markup(name);
    const char *space = memchr(name.ptr, ' ', name.len);
    struct str word = space ? str_between(name.ptr, space) : name;
    struct str method = cell_without_arguments(word);
    return space && method.len == word.len ? cut_spaced_name(name, word) : method;
}

bool jprofiler_is_qualified(struct str name)
{
    return name.len > 2 && !memchr(name.ptr, ' ', name.len) &&
           memchr(name.ptr + 1, '.', name.len - 2);
}
