/*
 * trace.h - the types, values and containers of a Pajé trace, which its lines refer to.
 *
 * Times are ns from the first timestamp. Ids index the arrays here; names belong to the profile.
 */
#pragma once

#include "parsers/paje/record.h"
#include "src/model/lanes.h"

#define ROOT_CONTAINER 0
#define STILL_ALIVE INT64_MAX

/* The scopes of the indexes of types and containers. An alias goes before a name. */
enum { BY_IDENTIFIER, BY_NAME };

struct paje_type {
    const char *name;
};

struct paje_value {
    const char *name;
    bool declared;
};

struct paje_container {
    const char *name;
    const char *id;  /* tells it from others of its name; "" if it has no alias */
    uint32_t parent; /* NO_ID for the root */
    uint32_t first_child, next_sibling;
    uint32_t thread; /* its node */
    uint32_t reuses; /* containers that had its identifier before it */
    int64_t end;     /* or STILL_ALIVE */
};

struct paje_trace {
    struct builder *builder;
    int64_t end; /* the largest time so far */
    VEC(struct paje_type) types;
    VEC(struct paje_value) values;
    VEC(struct paje_container) containers;
    struct paje_index type_ids, container_ids;
    struct paje_index value_ids;    /* by identifier, in the scope of their type */
    struct paje_index value_frames; /* likewise, of those that a state has had */
    struct id_map namesakes;        /* how many containers have a name, by its address */
};

/* A line about one type in one container, with those two looked up. */
struct paje_line {
    const struct paje_record *record;
    int64_t time;
    uint32_t type, container;
};

struct paje_trace paje_trace_new(struct builder *builder);
void paje_trace_free(struct paje_trace *trace);

void paje_define_type(struct paje_trace *trace, const struct paje_record *record);
/* A type that was never defined is its own name. */
uint32_t paje_type_by_name(struct paje_trace *trace, struct str token);

static inline uint32_t paje_type(struct paje_trace *trace, struct str token)
{
    uint32_t type = paje_index_get(&trace->type_ids, BY_IDENTIFIER, token);
    return type != NO_ID ? type : paje_type_by_name(trace, token);
}

/* The name of the type that a short text finds in a scope, or "". */
const char *paje_type_name(struct paje_trace *trace, uint32_t scope, const char *text);

void paje_define_value(struct paje_trace *trace, const struct paje_record *record);
/* NO_ID if the type has no such value yet. */
uint32_t paje_find_value(struct paje_trace *trace, uint32_t type, struct str token);
/* Adds a value that was never declared, and so is its own name. */
uint32_t paje_add_value(struct paje_trace *trace, uint32_t type, struct str token);

void paje_create_container(struct paje_trace *trace, const struct paje_record *record);
/* One that was never created is made under the root, with a warning. */
uint32_t paje_container_by_name(struct paje_trace *trace, struct str token);

static inline uint32_t paje_container(struct paje_trace *trace, struct str token)
{
    uint32_t id = paje_index_get(&trace->container_ids, BY_IDENTIFIER, token);
    return id != NO_ID ? id : paje_container_by_name(trace, token);
}

/* Its name, with its id if another container has that name. For use when all are known. */
const char *paje_container_label(struct paje_trace *trace, uint32_t id);
