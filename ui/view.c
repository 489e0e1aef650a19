#include "ui/view.h"

void context_say(struct context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    strbuf_truncate(&context->message, 0);
    strbuf_puts(&context->message, text);
    free(text);
}

void draw_sentence(struct area area, const char *text)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    struct str rest = strbuf_str(&visible);
    for (size_t row = 0; row < area.height && rest.len; row++)
        line_add(&area_row(area, row)->line, TONE_PLAIN, text_wrap(&rest, area.screen->width));
    free(visible.at);
}

bool context_can_sort(const struct context *context, enum function_order order)
{
    const struct tree *tree = context->session.tree;
    if (order == BY_CALLS || order == BY_PER_CALL)
        return tree_has_calls(tree);
    return order == BY_TOTAL ? !tree_lacks_total(tree)
                             : order != BY_MAX || tree->metric->spreads.count;
}

size_t seek_row(const void *view, uint32_t (*frame_at)(const void *view, size_t row), size_t count,
                size_t cursor, const bool *frames, enum seek seek)
{
    for (size_t step = 1; step <= count; step++) {
        size_t row = seek == SEEK_BEST
                         ? step - 1
                         : (seek == SEEK_NEXT ? cursor + step : cursor + count - step) % count;
        uint32_t frame = frame_at(view, row);
        if (frame != NO_ID && frames[frame])
            return row;
    }
    return SIZE_MAX;
}

static uint32_t frame_of_node(const void *tree, size_t node)
{
    return node == ROOT ? NO_ID : ((const struct tree *)tree)->nodes.frame[node];
}

uint32_t seek_node(const struct tree *tree, uint32_t from, const bool *frames, enum seek seek)
{
    if (seek != SEEK_BEST)
        return (uint32_t)seek_row(tree, frame_of_node, tree->nodes.count, from, frames, seek);
    uint32_t best = NO_ID;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        if (frames[tree->nodes.frame[node]] &&
            (best == NO_ID || tree->costs.total[node] > tree->costs.total[best]))
            best = node;
    return best;
}
