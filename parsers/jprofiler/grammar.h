/*
 * grammar.h - the text of JProfiler's rows, the same in its HTML and in what is copied from that.
 *
 *     [PERCENT - ] AMOUNT [ [AVERAGE]] [ - COUNT WORD] NAME      a node of a tree
 *     NAME  AMOUNT (PERCENT)  [AVERAGE]  COUNT                   a hot spot
 */
#pragma once

#include "src/base/pattern.h"

/* Starts as all zeros but for `diag`. A pattern is compiled when a line first needs it. */
struct jprofiler_grammar {
    struct diag *diag;
    struct pattern *node, *hot_spot, *opening, *fragment;
};

struct jprofiler_figures {
    int64_t amount, unit; /* in ns; the unit is 0 if the figures are still to be read */
    int64_t calls;        /* or UNKNOWN */
    double percent;
};

/* Slices of the line that was matched; a part that the row lacks is empty. */
struct jprofiler_row {
    struct str indent, percent, amount, unit, count, word, name;
    struct jprofiler_figures figures; /* of the plainest rows, whose `unit` is then left empty */
};

void jprofiler_grammar_free(struct jprofiler_grammar *grammar);

bool jprofiler_match_node(struct jprofiler_grammar *grammar, struct str line,
                          struct jprofiler_row *row);
bool jprofiler_match_hot_spot(struct jprofiler_grammar *grammar, struct str line,
                              struct jprofiler_row *row);
/* True if the line starts as a row does. The rest may be on the next line. */
bool jprofiler_opens_row(struct jprofiler_grammar *grammar, struct str line);
/* True if the line holds something that only a row has. */
bool jprofiler_has_part_of_row(struct jprofiler_grammar *grammar, struct str line);

/* The function that a row names: no arguments, line, real class of a proxy, or reader's remark. */
struct str jprofiler_function_name(struct str name);
/* True for a dotted name with no space, which prose after a number is not. */
bool jprofiler_is_qualified(struct str name);
