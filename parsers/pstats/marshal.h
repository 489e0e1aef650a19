/* marshal.h - as much of Python's `marshal` encoding as a profile uses. */
#pragma once

#include "src/base/diag.h"

enum marshal_kind { MARSHAL_INTEGER, MARSHAL_FLOAT, MARSHAL_STRING, MARSHAL_TUPLE, MARSHAL_DICT };

struct marshal_object {
    enum marshal_kind kind;
    uint32_t offset;
    union {
        int64_t integer;
        double real;
        struct str text; /* in the bytes that were read */
        struct {
            size_t first, count; /* in `items`; a dictionary's keys and values alternate */
        };
    };
};

/* All zeros is an empty one. Object 0 is the outermost. An object may hold itself. */
struct marshal {
    VEC(struct marshal_object) objects;
    VEC(uint32_t) items;
};

/* Consumes one object, with all that it holds. False after an error, which has its offset. */
bool marshal_read(struct marshal *marshal, struct str *bytes, struct diag *diag);
void marshal_free(struct marshal *marshal);

static inline const struct marshal_object *
marshal_item(const struct marshal *marshal, const struct marshal_object *holder, size_t index)
{
    return &marshal->objects.at[marshal->items.at[holder->first + index]];
}
