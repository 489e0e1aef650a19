/* profile.h - everything that one input holds, finished and validated. Analysis only reads it. */
#pragma once

#include "src/base/diag.h"
#include "src/base/units.h"
#include "src/model/nodes.h"
#include "src/model/pieces.h"
#include "src/model/spread.h"

/* How far a metric's numbers can be trusted, best first. */
enum fidelity {
    FIDELITY_EXACT,
    FIDELITY_SAMPLED,   /* the profiler kept only some events, and may have scaled them up */
    FIDELITY_ROUNDED,   /* values as a tool printed them */
    FIDELITY_INFERRED,  /* those, with the nesting recovered */
    FIDELITY_ESTIMATED, /* a call graph: one level of exact functions, and the edges between them */
    FIDELITY_FLAT,      /* one level of functions, and no more */
    FIDELITY_COUNT
};

const char *fidelity_name(enum fidelity fidelity);

/* In these, the nodes are one per function, and the profile's total is the sum of their selfs. */
static inline bool fidelity_is_one_level(enum fidelity fidelity)
{
    return fidelity >= FIDELITY_ESTIMATED;
}

/* How the JVM was running a sampled frame. The numbers are stored in databases. */
enum frame_type { TYPE_INTERPRETED, TYPE_COMPILED, TYPE_INLINED, TYPE_NATIVE, FRAME_TYPE_COUNT };

/* All calls from one function to another. */
struct edge {
    uint32_t caller, callee; /* frames */
    int64_t total, calls;
};

struct metric {
    const char *name;
    const char *about; /* what the values mean, in a sentence; may be "" */
    enum unit unit;
    enum fidelity fidelity;
    bool lacks_total; /* a flat list that gives only self */
    uint32_t samples; /* the metric that counts the samples behind it (itself, perhaps), or NO_ID */
    struct costs costs;
    VEC(struct edge) edges;        /* of a call graph */
    VEC(struct spread) spreads;    /* by frame; may be shorter than the frame table */
    VEC(struct tally) frame_types; /* likewise: each function's self, by enum frame_type */
    struct pieces pieces;
};

struct pair {
    const char *key, *value;
};

/* Header fields by which a parser tells the analysis what its figures mean. */
#define ONLY_FIRST_LINES ((struct pair){"lines", "where functions start"})
#define RECURSION_IN_ONE_ROW ((struct pair){"calls", "with a function's calls of itself"})

struct count {
    const char *key;
    int64_t value;
};

/* Times in these three are ns from the start of the recording. */

struct message {
    const char *type, *sender, *receiver;
    int64_t count;
    int64_t bytes; /* or UNKNOWN */
    int64_t total_latency, max_latency;
};

struct variable {
    const char *name, *container;
    int64_t updates;
    double min, max, last;
    double mean;     /* weighted by time */
    double integral; /* value times seconds */
};

struct event {
    const char *type, *value, *container;
    int64_t count, first, last;
};

typedef VEC(const char *) text_list;
typedef VEC(struct pair) pair_list;

/* How much of a profile is in memory. Each has all that those before it have. */
enum depth {
    DEPTH_HEADER,    /* names, tags and totals */
    DEPTH_FUNCTIONS, /* one node for each frame, whatever the fidelity: no threads or transforms */
    DEPTH_TREE,
    DEPTH_PIECES, /* whatever lines, times and labels it has */
};

struct profile {
    const char *source; /* the file's name, without its folder */
    const char *format;
    const char *name; /* in a database; otherwise NULL */
    struct frame_table frames;
    struct nodes nodes;
    VEC(struct metric) metrics; /* at least one */
    uint32_t primary;
    enum depth depth;
    struct divisions divisions;
    bool predates_pieces; /* it was stored in format 1, which kept none */

    pair_list meta; /* the file's header fields, and the options it was read with */
    pair_list tags;
    pair_list modules; /* from the name that frames have to the path */
    VEC(struct count) counts;
    text_list warnings; /* what was wrong with the file */
    text_list notes;    /* what a reader must know to take the numbers rightly */
    VEC(struct message) messages;
    VEC(struct variable) variables;
    VEC(struct event) events;

    struct interner text; /* owns every string above */
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);
/* A clean UTF-8 copy that lives as long as the profile. Equal texts give the same pointer. */
const char *profile_text(struct profile *profile, struct str text);
/* Likewise, for the file of a site and for a label. */
const char *divisions_text(struct divisions *divisions, struct str text);
/* Appends to `notes` or `warnings`, unless the text is there already. */
void profile_add_text(struct profile *profile, text_list *list, const char *text);
bool profile_states(const struct profile *profile, struct pair field);
/* The metric with this name, or else the only one of its event (metric_names.h), or NO_ID. */
uint32_t profile_find_metric(const struct profile *profile, const char *name);
/* Fails because a stack passes MAX_STACK_DEPTH. Returns false. */
bool profile_too_deep(struct diag *diag);
/* Checks all that the headers of the model promise. Runs after every parser and every load. */
bool profile_validate(const struct profile *profile, struct diag *diag);

/* The part of that which concerns pieces. */
bool pieces_validate(const struct profile *profile, struct diag *diag);

/* Whether an id, which may be out of range, is that of a function or a marker. */
static inline bool profile_has_function(const struct profile *profile, uint32_t frame)
{
    return frame != ROOT_FRAME && frame < profile->frames.count &&
           !profile->frames.is_thread.at[frame];
}

static inline bool profile_is_thread(const struct profile *profile, uint32_t node)
{
    return profile->frames.is_thread.at[profile->nodes.frame[node]];
}
