/* Enter and leave rules: a timestamped log, with one stack for each thread. */
#include "parsers/rules/reading.h"

struct log {
    struct reading *reading;
    struct id_map lane_ids; /* by thread node */
    VEC(struct lane) lanes;
    struct id_map open; /* by thread and frame: calls on the stack, or NO_ID if never any */
};

static struct lane *lane_of(struct log *log, uint32_t thread)
{
    struct reading *reading = log->reading;
    uint32_t *id = id_map_at(&log->lane_ids, thread);
    if (*id == NO_ID) {
        *id = (uint32_t)log->lanes.count;
        VEC_PUSH(log->lanes, lane_new(reading->builder, reading->metric, thread));
    }
    return &log->lanes.at[*id];
}

static uint32_t *open_calls(struct log *log, const struct lane *lane, uint32_t frame)
{
    uint32_t *count = id_map_at(&log->open, id_pair(lane->thread, frame));
    if (*count == NO_ID)
        *count = 0;
    return count;
}

/* A leave that names an outer call ends those inside it too, as an exception would. */
static void leave(struct log *log, struct lane *lane, struct str name, int64_t time)
{
    struct builder *builder = log->reading->builder;
    uint32_t frame = name.len           ? builder_function(builder, name)
                     : lane->open.count ? VEC_LAST(lane->open).frame
                                        : NO_ID;
    if (!*open_calls(log, lane, frame)) {
        diag_count(builder_diag(builder), "skipped leaves of calls that were not entered");
        return;
    }
    for (uint32_t ended = NO_ID; ended != frame; time = lane->now) {
        ended = VEC_LAST(lane->open).frame;
        if (ended != frame)
            diag_count(builder_diag(builder), "calls have no leave, and end with their caller");
        --*open_calls(log, lane, ended);
        lane_leave(lane, time);
    }
}

void reading_calls(struct reading *reading)
{
    struct log log = {.reading = reading};
    reading_metric(reading, UNIT_NS);
    while (reading_next(reading)) {
        int64_t time = reading_time(reading);
        struct lane *lane = lane_of(&log, reading_thread(reading));
        if (reading->rule->kind == RULE_LEAVE) {
            leave(&log, lane, reading_text(reading, GROUP_NAME), time);
        } else {
            uint32_t frame = builder_function(reading->builder, reading_name(reading));
            ++*open_calls(&log, lane, frame);
            lane_enter(lane, frame, time);
        }
    }
    size_t left_open = 0;
    for (size_t i = 0; i < log.lanes.count; i++) {
        left_open += log.lanes.at[i].open.count;
        lane_leave_all(&log.lanes.at[i], reading->end);
        lane_free(&log.lanes.at[i]);
    }
    if (left_open)
        diag_warn(reading->in->diag,
                  "the log ends at line %s with calls still open (%zu); they end at its last time",
                  format_count((int64_t)reading->in->diag->line).text, left_open);
    free(log.lanes.at);
    id_map_free(&log.lane_ids);
    id_map_free(&log.open);
}
