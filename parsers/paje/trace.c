#include "parsers/paje/trace.h"

static struct str identifier_of(const struct paje_record *record)
{
    return record->field[record->field[FIELD_ALIAS].len ? FIELD_ALIAS : FIELD_NAME];
}

static struct str name_of(const struct paje_record *record)
{
    return record->field[record->field[FIELD_NAME].len ? FIELD_NAME : FIELD_ALIAS];
}

static const char *keep(struct paje_trace *trace, struct str text)
{
    return builder_text(trace->builder, text);
}

static uint32_t add_type(struct paje_trace *trace, struct str identifier, struct str name)
{
    paje_index_set(&trace->type_ids, BY_IDENTIFIER, identifier, trace->types.count);
    paje_index_set(&trace->type_ids, BY_NAME, name, trace->types.count);
    VEC_PUSH(trace->types, (struct paje_type){keep(trace, name)});
    return (uint32_t)trace->types.count - 1;
}

/* Joined traces repeat their definitions, which must not part a type from its open states. */
void paje_define_type(struct paje_trace *trace, const struct paje_record *record)
{
    uint32_t old = paje_index_get(&trace->type_ids, BY_IDENTIFIER, identifier_of(record));
    if (old == NO_ID || trace->types.at[old].name != keep(trace, name_of(record)))
        add_type(trace, identifier_of(record), name_of(record));
}

uint32_t paje_type_by_name(struct paje_trace *trace, struct str token)
{
    uint32_t type = paje_index_get(&trace->type_ids, BY_NAME, token);
    if (type != NO_ID)
        return type;
    builder_count(trace->builder, "undefined_types", 1);
    return add_type(trace, token, token);
}

const char *paje_type_name(struct paje_trace *trace, uint32_t scope, const char *text)
{
    char padded[32] = {0};
    uint32_t type =
        paje_index_get(&trace->type_ids, scope, str_of(strncpy(padded, text, sizeof padded - 1)));
    return type == NO_ID ? "" : trace->types.at[type].name;
}

static uint32_t add_value(struct paje_trace *trace, uint32_t type, struct str identifier,
                          struct paje_value value)
{
    paje_index_set(&trace->value_ids, type, identifier, trace->values.count);
    if (paje_index_get(&trace->value_frames, type, identifier) != NO_ID)
        paje_index_set(&trace->value_frames, type, identifier, NO_ID);
    VEC_PUSH(trace->values, value);
    return (uint32_t)trace->values.count - 1;
}

void paje_define_value(struct paje_trace *trace, const struct paje_record *record)
{
    uint32_t type = paje_type(trace, record->field[FIELD_TYPE]);
    uint32_t old = paje_find_value(trace, type, identifier_of(record));
    const char *name = keep(trace, name_of(record));
    if (old != NO_ID && trace->values.at[old].name == name)
        trace->values.at[old].declared = true;
    else
        add_value(trace, type, identifier_of(record), (struct paje_value){name, true});
}

uint32_t paje_find_value(struct paje_trace *trace, uint32_t type, struct str token)
{
    return paje_index_get(&trace->value_ids, type, token);
}

uint32_t paje_add_value(struct paje_trace *trace, uint32_t type, struct str token)
{
    return add_value(trace, type, token, (struct paje_value){keep(trace, token), false});
}

static const char *container_id(struct paje_trace *trace, struct str identifier, struct str name,
                                uint32_t reuses)
{
    struct strbuf id = {0};
    if (!str_equal(identifier, name))
        strbuf_add(&id, identifier);
    if (reuses)
        strbuf_printf(&id, "#%u", reuses + 1);
    const char *kept = keep(trace, strbuf_str(&id));
    free(id.at);
    return kept;
}

static uint32_t add_container(struct paje_trace *trace, struct str identifier, struct str name,
                              uint32_t parent, uint32_t reuses)
{
    uint32_t id = (uint32_t)trace->containers.count;
    struct paje_container *above = &trace->containers.at[parent];
    struct paje_container container = {.name = keep(trace, name),
                                       .id = container_id(trace, identifier, name, reuses),
                                       .parent = parent,
                                       .first_child = NO_ID,
                                       .next_sibling = above->first_child,
                                       .reuses = reuses,
                                       .end = STILL_ALIVE};
    container.thread = builder_thread(trace->builder, above->thread, name, str_of(container.id));
    above->first_child = id;
    VEC_PUSH(trace->containers, container);
    paje_index_set(&trace->container_ids, BY_IDENTIFIER, identifier, id);
    paje_index_set(&trace->container_ids, BY_NAME, name, id);
    uint32_t *namesakes = id_map_at(&trace->namesakes, (uintptr_t)container.name);
    *namesakes = *namesakes == NO_ID ? 1 : *namesakes + 1;
    return id;
}

/* Old SimGrid gives a container the alias 0. As a parent, 0 still means the root. */
void paje_create_container(struct paje_trace *trace, const struct paje_record *record)
{
    struct str above = record->field[FIELD_CONTAINER];
    uint32_t parent = str_is(above, "0") ? ROOT_CONTAINER : paje_container(trace, above);
    uint32_t old = paje_index_get(&trace->container_ids, BY_IDENTIFIER, identifier_of(record)),
             reuses = 0;
    if (old != NO_ID && old != ROOT_CONTAINER) {
        reuses = trace->containers.at[old].reuses + 1;
        builder_count(trace->builder, "reused_container_ids", 1);
        if (trace->containers.at[old].end == STILL_ALIVE)
            diag_count(builder_diag(trace->builder),
                       "containers take the identifier of one that still "
                       "exists; later lines go to the newer");
    }
    add_container(trace, identifier_of(record), name_of(record), parent, reuses);
}

uint32_t paje_container_by_name(struct paje_trace *trace, struct str token)
{
    uint32_t id = paje_index_get(&trace->container_ids, BY_NAME, token);
    if (id != NO_ID)
        return id;
    if (str_is(token, "/")) /* what the original Pajé also calls the root */
        return ROOT_CONTAINER;
    diag_count(builder_diag(trace->builder),
               "containers are used but never created; they go at the top");
    return add_container(trace, token, token, ROOT_CONTAINER, 0);
}

const char *paje_container_label(struct paje_trace *trace, uint32_t id)
{
    const struct paje_container *container = &trace->containers.at[id];
    if (!container->id[0] || id_map_get(&trace->namesakes, (uintptr_t)container->name) == 1)
        return container->name;
    char *label = xformat("%s (%s)", container->name, container->id);
    const char *kept = keep(trace, str_of(label));
    free(label);
    return kept;
}

struct paje_trace paje_trace_new(struct builder *builder)
{
    struct paje_trace trace = {.builder = builder};
    VEC_PUSH(trace.containers, (struct paje_container){.name = keep(&trace, STR("[root]")),
                                                       .id = "",
                                                       .parent = NO_ID,
                                                       .first_child = NO_ID,
                                                       .next_sibling = NO_ID,
                                                       .thread = ROOT,
                                                       .end = STILL_ALIVE});
    static const char root[sizeof(uint64_t)] = "0";
    paje_index_set(&trace.container_ids, BY_IDENTIFIER, str_of(root), ROOT_CONTAINER);
    return trace;
}

void paje_trace_free(struct paje_trace *trace)
{
    free(trace->types.at);
    free(trace->values.at);
    free(trace->containers.at);
    paje_index_free(&trace->type_ids);
    paje_index_free(&trace->container_ids);
    paje_index_free(&trace->value_ids);
    paje_index_free(&trace->value_frames);
    id_map_free(&trace->namesakes);
}
