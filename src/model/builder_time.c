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

static inline bool add_moment(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                              int64_t self, bool is_call)
{
    builder->metrics.at[metric].has_times |= time != UNKNOWN;
    if (!builder_holds(builder, time))
        return false;
    if (time == UNKNOWN || !builder->wanted.times)
        builder_add_calls(builder, node, metric, self, is_call);
    else if ((node = builder_charge(builder, node, metric,
                                    (struct share){self, self, is_call, 0})) != NO_ID)
        builder_piece_at(builder, metric, time,
                         (struct piece){.trail = node,
                                        .labels = builder->labels.in_use,
                                        .self = self,
                                        .begun = is_call,
                                        .ended = is_call});
    return true;
}

bool builder_sample(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                    int64_t self)
{
    return add_moment(builder, node, metric, time, self, false);
}

bool builder_sample_call(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                         int64_t self)
{
    return add_moment(builder, node, metric, time, self, true);
}

static void add_span(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                     int64_t end, bool is_wait)
{
    builder->metrics.at[metric].has_times |= builder_metric_unit(builder, metric) == UNIT_NS;
    if (!builder_clip(builder, &start, &end))
        return;
    int64_t self = builder_elapsed(builder, end, start);
    if ((node = builder_charge(builder, node, metric, (struct share){self, self, 0, 0})) == NO_ID)
        return;
    builder_pieces_over(builder, metric, start, end,
                        (struct piece){.trail = node, .labels = builder->labels.in_use});
    if (is_wait && self)
        builder_slow_call(builder, node, metric, start, self);
}

void builder_span(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                  int64_t end)
{
    add_span(builder, node, metric, start, end, false);
}

void builder_wait(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                  int64_t end)
{
    builder->profile->metrics.at[metric].pieces.of_waits = true;
    add_span(builder, node, metric, start, end, true);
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
