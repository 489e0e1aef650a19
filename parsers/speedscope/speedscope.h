/*
 * speedscope.h - a speedscope file between reading and building.
 *
 * A profile's unit may follow its values, and the frames may follow every profile. So stacks are
 * summed in a tree of frame indexes, in fine fractions of whatever the unit turns out to be.
 */
#pragma once

#include "input/json.h"
#include "model/definitions.h"
#include "model/timeline.h"

/* A value of the file times FINE_ONE. Its alignment is lowered to keep an event at 24 bytes. */
typedef __int128 fine __attribute__((aligned(8)));
#define FINE_POWER 12
#define FINE_ONE ((fine)1000000000000)

struct stack_event {
    fine at;
    uint32_t frame;
    bool opens;
};

struct node_sums {
    fine weight;
    int64_t samples;
};

/* One entry of "profiles". */
struct scope_profile {
    uint32_t root; /* its node, whose frame is the profile's number */
    struct strbuf name;
    struct scale scale; /* its factor is 0 until the unit is known */
    bool sampled, evented;
    bool cut; /* the file ends inside it */
    bool has_start, has_end;
    fine start, end;
    VEC(struct stack_event) events; /* kept only while a window waits for the unit and the origin */
};

struct speedscope {
    struct builder *builder;
    struct window window;
    bool cut;
    struct strbuf exporter;
    VEC(struct scope_profile) profiles;
    struct definitions definitions;
    VEC(uint32_t) frames; /* each one's definition */
    struct draft tree;
    VEC(struct node_sums) sums; /* by node; may be shorter than the tree */
    int64_t empty_samples;
};

/* Follows an evented profile's stack. Time outside from..until is left out. */
struct replay {
    struct speedscope *file;
    uint32_t root;
    fine from, until, now;
    bool started;
    VEC(uint32_t) open; /* nodes */
    int64_t effort;     /* spent on closes that are out of order, less an allowance per event */
};

/* stacks.c */
uint32_t speedscope_child(struct speedscope *file, uint32_t parent, uint32_t frame);
void speedscope_add(struct speedscope *file, uint32_t node, struct node_sums added);
/* A replay with no window. */
struct replay replay_new(struct speedscope *file, const struct scope_profile *profile);
void replay_event(struct replay *replay, struct stack_event event);
/* Closes what is still open, and frees the replay. */
void replay_finish(struct replay *replay, const struct scope_profile *profile);
/* Replays the events that were kept, within the window. */
void speedscope_replay_window(struct speedscope *file);

/* build.c */
void speedscope_build(struct speedscope *file);
