/* known_code.h - patterns that tell runtimes, libraries and the kernel from a user's own code. */
#pragma once

#include "src/analysis/standing.h"
#include "src/base/mem.h"

/* What a pattern is tried on. A frame that lacks it does not match. */
enum frame_part {
    PART_NAME, /* without a C++ return type */
    PART_MODULE,
    PART_MODULE_PATH,
    PART_FILE,      /* or, with none, a name that holds one: "run (app/main.py:7)" */
    PART_BARE_NAME, /* the name of a frame that has no module and no file */
    PART_COUNT
};

struct owner_rule {
    enum owner owner;
    enum frame_part part;
    const char *pattern;
    bool is_managed; /* a match shows that the program runs on a JVM or an interpreter */
    bool if_managed; /* it holds only there, and for what no other rule matched */
    bool if_python;  /* and only in a trace of Python */
};

/* For frames that are not the user's own. */
struct activity_rule {
    enum activity activity;
    const char *name;
    const char *file; /* must match too; or NULL */
};

/* In each table, the first match decides. */
extern const struct owner_rule owner_rules[];
extern const struct activity_rule activity_rules[];
extern const size_t owner_rule_count, activity_rule_count;

/* The names of frames that break into other code, and do so more on a busy machine. */
extern const char interruptions[];
