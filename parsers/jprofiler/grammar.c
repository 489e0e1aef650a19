#include "jprofiler/grammar.h"

#include "cells.h"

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

static const char node_text[] =
    INDENT "(?:(" PERCENT ")" GAP "%" DASH ")?+" AMOUNT                         //
           "(?:" GAP "[[(][^])]{1,40}+[])])*+"                                  //
           "(?:" DASH "(" NUMBER ")" GAP "((?>" KNOWN_WORD "|[^\\s\\d]++))" GAP //
           "|" SPACE "++)"                                                      //
           "(?=[a-z_$<]|[\\xc3-\\xe1\\xe3-\\xff]|[^\\s\\d\\xe2-]\\S*[a-z])()";
enum { NODE_INDENT = 1, NODE_PERCENT, NODE_AMOUNT, NODE_UNIT, NODE_COUNT, NODE_WORD, NODE_NAME };

/* It starts at the self time, as the name before that may hold anything. */
static const char hot_spot_text[] = SPACE AMOUNT GAP "\\(" GAP "(" PERCENT ")" GAP "%" GAP "\\)" //
                                                     "(?:" GAP "(?:" NUMBER GAP UNIT "|n/a))?+"  //
                                                     "(?:" GAP "(?:(" NUMBER ")|n/a))?+" GAP "$";
enum { SPOT_AMOUNT = 1, SPOT_UNIT, SPOT_PERCENT, SPOT_COUNT };

/* A line that starts as a row does; the rest may be on the next line. */
static const char opening_text[] = INDENT PERCENT GAP "%" GAP "(?:$|" DASH "(?:$|\\d))";
/* What only a row has, anywhere in a line. */
static const char fragment_text[] = "%" DASH "-?\\d|\\d" SPACE KNOWN_WORD "|\\(\\d++ %\\)";

void jprofiler_grammar_init(struct jprofiler_grammar *grammar, struct diag *diag)
{
    grammar->node = pattern_compile(node_text, PATTERN_ANY_CASE, diag);
    grammar->hot_spot = pattern_compile(hot_spot_text, PATTERN_ANY_CASE, diag);
    grammar->opening = pattern_compile(opening_text, PATTERN_ANY_CASE, diag);
    grammar->fragment = pattern_compile(fragment_text, PATTERN_ANY_CASE, diag);
}

void jprofiler_grammar_free(struct jprofiler_grammar *grammar)
{
    pattern_free(grammar->node);
    pattern_free(grammar->hot_spot);
    pattern_free(grammar->opening);
    pattern_free(grammar->fragment);
}

bool jprofiler_match_node(struct jprofiler_grammar *grammar, struct str line,
                          struct jprofiler_row *row, struct diag *diag)
{
    struct pattern *node = grammar->node;
    if (!pattern_match(node, line, diag))
        return false;
    *row = (struct jprofiler_row){
        .indent = pattern_group(node, NODE_INDENT),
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
                              struct jprofiler_row *row, struct diag *diag)
{
    enum { LONGEST_FIGURES = 160 };
    struct pattern *spot = grammar->hot_spot;
    line = cell_trim(line);
    if (!pattern_match(spot, str_after(line, line.len - MIN(line.len, LONGEST_FIGURES)), diag))
        return false;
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

struct str jprofiler_function_name(struct str name)
{
    name = cell_trim(name);
    const char *space = memchr(name.ptr, ' ', name.len);
    struct str word = space ? str_between(name.ptr, space) : name;
    struct str method = cell_without_arguments(word);
    if (method.len < word.len)
        return method;
    /* What is left has spaces of its own, as "HTTP: /login" and SQL have, or is the last row. */
    const struct str endings[] = {STR(" (line"), STR(" ["), STR(" <-"), STR("  "), STR(" ()")};
    for (size_t i = 0; space && i < COUNT_OF(endings); i++) {
        const char *end = str_find(name, endings[i]);
        name = end ? str_between(name.ptr, end) : name;
    }
    if (space && name.len > word.len && space[1] == '(' && jprofiler_is_qualified(word))
        return word;
    const struct str markup[] = {STR("{code}"), STR("{noformat}"), STR("</pre>"), STR("```")};
    for (size_t i = 0; i < COUNT_OF(markup); i++)
        if (name.len > markup[i].len &&
            name.ptr[name.len - 1] == markup[i].ptr[markup[i].len - 1] && str_ends(name, markup[i]))
            name.len -= markup[i].len;
    return cell_trim(name);
}

bool jprofiler_is_qualified(struct str name)
{
    return name.len > 2 && !memchr(name.ptr, ' ', name.len) &&
           memchr(name.ptr + 1, '.', name.len - 2);
}
