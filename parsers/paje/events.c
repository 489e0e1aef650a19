#include "parsers/paje/events.h"

/* A type with more undeclared values than this holds free text or ids, and they are folded. */
enum { MAX_FREE_VALUES = 100 };

#define FOLDED NO_ID

struct event_row {
    uint32_t type, container, value;
    int64_t count, first, last;
};

struct paje_events {
    struct paje_trace *trace;
    struct interner keys;
    VEC(struct event_row) rows;
    VEC(uint32_t) free_values; /* by type; one past the limit once it is folded */
};

struct paje_events *paje_events_new(struct paje_trace *trace)
{
    struct paje_events *events = xcalloc(1, sizeof *events);
    events->trace = trace;
    return events;
}

static void add_row(struct paje_events *events, struct event_row added)
{
    uint32_t ids[] = {added.type, added.container, added.value};
    uint32_t id = intern(&events->keys, (struct str){(const char *)ids, sizeof ids});
    if (id == events->rows.count) {
        VEC_PUSH(events->rows, added);
        return;
    }
    struct event_row *row = &events->rows.at[id];
    row->count += added.count;
    row->first = MIN(row->first, added.first);
    row->last = MAX(row->last, added.last);
}

static bool is_folded(const struct paje_events *events, uint32_t type)
{
    return events->free_values.at[type] > MAX_FREE_VALUES;
}

void paje_events_add(struct paje_events *events, const struct paje_line *line)
{
    struct paje_trace *trace = events->trace;
    if (!builder_holds(trace->builder, line->time))
        return;
    struct str token = line->record->field[FIELD_VALUE];
    uint32_t value = paje_find_value(trace, line->type, token);
    VEC_EXTEND(events->free_values, (size_t)line->type + 1);
    if (value == NO_ID && !is_folded(events, line->type)) {
        events->free_values.at[line->type]++;
        value = paje_add_value(trace, line->type, token);
    }
    add_row(events,
            (struct event_row){line->type, line->container, value, 1, line->time, line->time});
}

/* Moves the values that a folded type met first to the row that has the later ones. */
static void fold_early_values(struct paje_events *events)
{
    for (size_t i = 0; i < events->rows.count; i++) {
        struct event_row row = events->rows.at[i];
        if (row.value == FOLDED || !is_folded(events, row.type) ||
            events->trace->values.at[row.value].declared)
            continue;
        events->rows.at[i].count = 0;
        row.value = FOLDED;
        add_row(events, row);
    }
}

void paje_events_end(struct paje_events *events)
{
    struct paje_trace *trace = events->trace;

    int64_t count = 0;
    bool folded = false;
    fold_early_values(events);
    for (size_t i = 0; i < events->rows.count; i++) {
        const struct event_row *row = &events->rows.at[i];
        if (!row->count)
            continue;
        const char *value = row->value == FOLDED ? builder_text(trace->builder, STR("[various]"))
                                                 : trace->values.at[row->value].name;
        builder_add_event(trace->builder,
                          (struct event){trace->types.at[row->type].name, value,
                                         paje_container_label(trace, row->container), row->count,
                                         row->first, row->last});
        count += row->count;
        folded |= row->value == FOLDED;
    }
    builder_count(trace->builder, "events", count);
    if (folded)
        builder_note(trace->builder, "Event types with over %d values show them as [various].",
                     MAX_FREE_VALUES);
    interner_free(&events->keys);
    free(events->rows.at);
    free(events->free_values.at);
    free(events);
}
