/* Costs that have a time, and the window that chooses among them. */
#include "src/model/builder_state.h"

struct window builder_window(const struct builder *builder)
{
    return builder->window;
}

bool builder_has_window(const struct builder *builder)
{
    return window_is_set(builder->window);
}

bool builder_holds(const struct builder *builder, int64_t time)
{
    return window_holds(builder->window, time);
}

bool builder_clip(const struct builder *builder, int64_t *start, int64_t *end)
{
    return window_clip(builder->window, start, end);
}

bool builder_sample(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                    int64_t self)
{
    if (!builder_holds(builder, time))
        return false;
    builder_add(builder, node, metric, self);
    return true;
}

void builder_span(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                  int64_t end)
{
    if (builder_clip(builder, &start, &end))
        builder_add(builder, node, metric, builder_elapsed(builder, end, start));
}

int64_t builder_elapsed(struct builder *builder, int64_t time, int64_t origin)
{
    int64_t elapsed;
    if (!__builtin_sub_overflow(time, origin, &elapsed))
        return elapsed;
    fail_too_large(builder->diag, "the length of the recording in ns");
    return 0;
}

bool builder_lacks_times(struct builder *builder, const char *why, ...)
{
    if (!builder_has_window(builder))
        return true;
    va_list arguments;
    va_start(arguments, why);
    char *text = xvformat(why, arguments);
    va_end(arguments);
    diag_fail(builder->diag, "--from and --until need timestamps, %s", text);
    free(text);
    return false;
}
