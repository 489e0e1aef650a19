/*
 * file.h - a speedscope file between reading and building.
 *
 * A profile's unit may follow its values, and the frames may follow every profile. So samples are
 * summed in a tree of frame indexes, in small fractions of whatever the unit turns out to be, and
 * events are kept until the end.
 */
#pragma once

#include "src/input/json.h"
#include "src/model/definitions.h"
#include "src/model/draft.h"
#include "src/model/lanes.h"

/* A value of the file times FIXED_ONE. */
typedef __int128 fixed_point;
#define FIXED_POWER 12
#define FIXED_ONE ((fixed_point)1000000000000)

/* A value with as many decimals as fit, in less room than a `fixed_point`. */
struct decimal {
    int64_t digits;
    uint8_t dropped; /* groups of three decimals that did not fit */
} __attribute__((packed));

static inline fixed_point fixed_point_of(struct decimal value)
{
    static const int64_t factors[] = {1, 1000, 1000000, 1000000000, 1000000000000};
    return (fixed_point)value.digits * factors[value.dropped];
}

struct stack_event {
    struct decimal at;
    bool opens;
    bool closed; /* of an open: some later event closes it */
    uint32_t frame;
};

struct node_sums {
    fixed_point weight;
    int64_t samples;
};

/* One entry of "profiles". */
struct scope_profile {
    uint32_t root; /* its node in the tree, whose frame is the profile's number */
    struct strbuf name;
    struct scale scale; /* its factor is 0 until the unit is known */
    bool sampled;
    bool cut; /* the file ends inside it */
    bool has_start, has_end;
    struct decimal start, end;
    VEC(struct stack_event) events;

    uint32_t thread, metric; /* in the builder */
};

struct scope_frame {
    uint32_t definition;
    uint32_t sampled_definition; /* the one that holds if `line` is the line that was running */
    uint32_t line;
    uint32_t frame, at_line; /* in the builder; the second is the first, at its running line */
    bool skipped;            /* it is no function: its cost is its parent's */
};

struct speedscope {
    struct builder *builder;

    bool cut;
    struct strbuf exporter;
    VEC(struct scope_profile) profiles;
    struct definitions definitions;
    VEC(struct scope_frame) frames;
    struct draft tree;
    VEC(struct node_sums) sums; /* by node; may be shorter than the tree */
    int64_t empty_samples;
};

static inline bool exported_by(const struct speedscope *file, const char *tool)
{
    return str_starts(strbuf_str(&file->exporter), str_of(tool));
}
