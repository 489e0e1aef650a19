#include "src/export/picture.h"

#include <math.h>

#include "src/analysis/names.h"
#include "src/base/text.h"
#include "src/report/on_several_profiles.h"

double *picture_widths(const struct tree *tree)
{
    double *widths = xcalloc(tree->nodes.count, sizeof *widths);
    for (uint32_t node = tree->nodes.count; node-- > 0;) {
        double own = (double)picture_cost(tree, &tree->costs, node);
        if (tree->baseline.total)
            own += (double)picture_cost(tree, &tree->baseline, node);
        widths[node] = fmax(widths[node], own);
        if (node != ROOT)
            widths[tree->nodes.parent[node]] += widths[node];
    }
    return widths;
}

int picture_hue(const struct frame *frame)
{
    enum { FIRST = 6, GROUPS = 38, WITHIN_GROUP = 9 };
    struct str name = str_of(frame->name), group = name_split(frame->name).package;
    if (!group.len)
        group = *frame->file ? str_of(frame->file) : name;
    return FIRST + (int)(hash_bytes(group) % GROUPS + hash_bytes(name) % WITHIN_GROUP);
}

struct heading picture_heading(const struct export_job *job)
{
    const struct tree *tree = job->tree;
    char *total = job->diff ? describe_total_change(job->diff) : header_total(tree);
    const char *fidelity = header_fidelity(tree);
    struct heading heading = {
        xformat("%s · %s%s%s", tree->profile->format, total, *fidelity ? " · " : "", fidelity),
        header_selection(tree, job->selection),
        header_caveats(tree),
    };
    if (header_collapsed_key(tree))
        VEC_PUSH(heading.caveats, header_collapsed_key(tree));
    free(total);
    return heading;
}

void picture_free_heading(struct heading *heading)
{
    free(heading->facts);
    free(heading->selection);
    free(heading->caveats.at);
}

void picture_put_text(FILE *out, struct str text)
{
    while (text.len) {
        uint32_t code = (unsigned char)text.ptr[0];
        size_t length = utf8_decode(text, &code);
        if (!length || code < ' ' || (code >= 0x7F && code < 0xA0))
            fprintf(out, "\\x%02x", code & 0xFF);
        else if (code == 0xFFFE || code == 0xFFFF)
            fprintf(out, "\\u%04x", code);
        else if (code == '<' || code == '>' || code == '&' || code == '"')
            fprintf(out, "&#%u;", code);
        else
            fwrite(text.ptr, 1, length, out);
        text = str_after(text, MAX(length, 1));
    }
}
