#include "tests/nesting/known.h"

#include <errno.h>
#include <stdio.h>

#include "parsers/common/cells.h"
#include "parsers/jprofiler/grammar.h"
#include "src/model/nesting/constraints.h"

static bool read_row(struct known_tree *tree, struct str line, struct diag *diag)
{
    struct str depth_cell = str_cut(&line, '\t'), percent = str_cut(&line, '\t');
    struct str time = str_cut(&line, '\t'), calls = str_cut(&line, '\t');
    if (!line.len)
        return diag_fail(diag, "expected depth, percent, time, calls and name, with tabs between");
    int64_t depth, most = tree->rows.count ? (int64_t)VEC_LAST(tree->rows).depth + 1 : 0;
    if (!str_to_i64(depth_cell, &depth) || depth < 0 || depth > most)
        return diag_fail(diag, "expected a depth of 0 to %lld, found '%.*s'", (long long)most,
                         STR_SHOWN(depth_cell));
    struct nesting_row row = {
        .cut = true, .calls = UNKNOWN, .percent = cell_percent(percent), .depth = (uint32_t)depth};
    struct cell_style style = {.mark = MARK_NONE, .bare.unit = UNIT_NS};
    struct printed_value value = {0};
    if (!cell_value(time, &style, &value, diag) || !cell_calls(calls, &row.calls, diag))
        return false;
    if (value.total < 0)
        return diag_fail(diag, "expected a time, found '%.*s'", STR_SHOWN(time));
    row.total = value.total;
    row.rounding = value.rounding;
    row.frame = frames_intern(&tree->frames, FRAME_FUNCTION, jprofiler_function_name(line), STR(""),
                              STR(""));
    VEC_PUSH(tree->rows, row);
    return true;
}

static void check_limits(const struct known_tree *tree, struct diag *diag)
{
    struct nesting_constraints constraints =
        nesting_constraints_find(tree->rows.at, tree->rows.count);
    struct family *open = xmalloc(constraints.count, sizeof *open);
    open[0] = family_begin(&constraints, NESTING_TOP);
    for (uint32_t row = 1; row < constraints.count && !diag->failed; row++) {
        struct family *family = &open[tree->rows.at[row - 1].depth];
        diag->line = row;
        if (constraints.rows[row].out_of_order || !family_admits(&constraints, family, row))
            diag_fail(diag,
                      "this row does not fit its parent, or is larger than the sibling before it");
        family[0] = family_with(&constraints, *family, row);
        family[1] = family_begin(&constraints, row);
    }
    free(open);
    free(constraints.rows);
}

bool known_read(struct known_tree *tree, const char *path, struct diag *diag)
{
    *tree = (struct known_tree){.path = path};
    frames_init(&tree->frames);
    diag->source = path;
    diag->line = 0;
    FILE *file = fopen(path, "r");
    if (!file)
        return diag_fail(diag, "%s", strerror(errno));
    char *line = NULL;
    for (size_t size = 0; !diag->failed && getline(&line, &size, file) > 0;) {
        diag->line++;
        read_row(tree, str_trim(str_of(line)), diag);
    }
    if (ferror(file))
        diag_fail(diag, "%s", strerror(errno));
    free(line);
    fclose(file);
    if (!tree->rows.count || !tree->rows.at[0].total)
        return diag_fail(diag, "expected a tree with some time in it");
    if (!diag->failed)
        check_limits(tree, diag);
    return !diag->failed;
}

void known_free(struct known_tree *tree)
{
    frames_free(&tree->frames);
    free(tree->rows.at);
}

struct nesting_row *known_rows(const struct known_tree *tree, bool keep_calls)
{
    struct nesting_row *rows = xmalloc(tree->rows.count, sizeof *rows);
    for (size_t i = 0; i < tree->rows.count; i++) {
        rows[i] = tree->rows.at[i];
        rows[i].calls = keep_calls ? rows[i].calls : UNKNOWN;
    }
    return rows;
}
