/* recording.h - what the parts of the perf.data reader share. */
#pragma once

#include <linux/perf_event.h>

#include "parsers/perf_data/fields.h"
#include "parsers/perf_data/mappings.h"
#include "parsers/perf_script/events.h"
#include "parsers/perf_script/labels.h"
#include "src/symbols/binary.h"
#include "src/symbols/lists.h"

#define KERNEL_NAME "[kernel.kallsyms]"

enum { COUNTERS_HAVE_LOST = 1 << 4 }; /* a bit of read_format that older headers lack */

struct perf_record {
    uint32_t type;
    uint16_t misc;
    struct str body;
};

struct perf_event {
    struct perf_event_attr attr;
    struct str name; /* empty until the file gives one, or a sample needs one */
    bool has_metrics;
    struct event_metrics metrics;
};

struct perf_task {
    int32_t pid, tid;
    struct str command; /* empty if it is not known */
    uint32_t process;   /* its space */
    uint32_t node;      /* NO_ID until it has a sample under this command */
    char pid_text[12], tid_text[12];
};

/* What may be wrong with a stack. Those before FLAW_STRAY are some module's. */
enum stack_flaw {
    FLAW_MISSING,
    FLAW_DIFFERS,
    FLAW_NEWER,
    FLAW_UNCHECKED,
    FLAW_STRIPPED,
    FLAW_NO_KALLSYMS,
    FLAW_NO_JIT_MAP,
    FLAW_STRAY,
    FLAW_TOO_DEEP,
    FLAW_COPY_SHORT,
    FLAW_NO_RULES,
    FLAW_NOT_UNWOUND,
    FLAW_COUNT
};

enum module_kind { MODULE_FILE, MODULE_JIT, MODULE_KERNEL, MODULE_DRIVER, MODULE_BPF, MODULE_DATA };

struct perf_module {
    enum module_kind kind;
    const char *path;
    struct build_id id;
    uint64_t inode; /* 0 if it is not known, or not always the same */
    bool opened;
    unsigned flaws;        /* a bit for each that all of its code has */
    unsigned flaws_seen;   /* and for each that some of it has had */
    int64_t flawed_frames; /* in all stacks */
    struct binary *binary;
    struct symbol_list jit;
    struct id_map locations[2]; /* by place: of running code, and of addresses to return to */
};

/* An address in a module, which is looked up once. */
struct perf_location {
    uint32_t first, count; /* its frames in the pool, innermost first */
    uint32_t module;       /* NO_ID if it is in none */
    unsigned flaws;
    uint64_t offset;
    bool has_rule; /* `rule` has been looked for */
    struct unwind_rule *rule;
};

struct perf_sample {
    struct perf_event *event;
    unsigned mode; /* PERF_RECORD_MISC_USER, and so on */
    int32_t pid, tid;
    uint32_t cpu; /* or NO_ID */
    uint64_t ip, time, period;
    struct str counters, chain, registers, stack;
    bool is_64_bit, stack_is_full;
};

struct perf_recording {
    struct input *in;
    struct builder *builder;
    struct diag *diag;
    const char *root; /* --symfs, or "" */
    struct interner texts;

    /* The header. */
    bool is_pipe;
    uint64_t data_end; /* UINT64_MAX if it is not stated */
    time_t modified;   /* 0 if the input is no file */
    bool same_kernel, foreign_processor;
    VEC(struct perf_event) events;
    struct id_map event_ids;
    struct interner id_paths;
    VEC(struct build_id) build_ids; /* by id in `id_paths` */

    /* The machine, as of the record being read. */
    struct id_map task_ids, process_ids;
    VEC(struct perf_task) tasks;
    VEC(struct address_space) spaces;
    struct address_space kernel_space;
    struct mappings mappings;
    struct interner module_keys;
    VEC(struct perf_module) modules;
    struct {
        struct str anchor;
        uint64_t anchor_address;
        struct mapping core;
        struct build_id id;
        bool opened, found;
        struct symbol_list symbols;
    } kernel;

    /* Stacks. */
    VEC(struct perf_location) locations;
    VEC(uint32_t) frame_pool;
    VEC(uint32_t) stack; /* the locations of the sample being read, leaf first */
    struct code_places places;
    struct strbuf scratch;

    /* Samples. */
    struct perf_seen seen;
    int64_t kept_samples; /* those in the window */
    size_t sampled_events;
    struct perf_processes processes;
    uint32_t labelled_node, labelled_cpu; /* of the labels in use */
    struct interner counter_keys;
    VEC(uint64_t) counters; /* the last value of each */
    struct {
        int64_t samples, cost; /* the cost is that of the first metric */
    } flawed[FLAW_COUNT];
    int64_t lost_records, lost_samples, throttles;
};

/* A copy that lasts as long as the recording, with a NUL after it. */
static inline struct str perf_text(struct perf_recording *recording, struct str text)
{
    uint32_t id = intern(&recording->texts, text);
    return recording->texts.keys.at[id];
}

/* header.c */

/* Leaves the input at the first record. */
bool perf_read_file_header(struct perf_recording *recording);
/* The parts of the header, which a pipe sends as records. */
void perf_read_feature(struct perf_recording *recording, uint64_t feature, struct str bytes);
void perf_read_build_id(struct perf_recording *recording, struct perf_record record);

/* layouts.c */

void perf_define_event(struct perf_recording *recording, struct str attr, struct str ids);
/* Or NULL. */
struct perf_event *perf_event_with_id(struct perf_recording *recording, uint64_t id);
struct str perf_event_name(struct perf_recording *recording, struct perf_event *event);
/* 0 if it has none. */
uint64_t perf_record_time(struct perf_recording *recording, struct perf_record record);
/* False after an error or a warning. */
bool perf_decode_sample(struct perf_recording *recording, struct perf_record record,
                        struct perf_sample *sample);

/* records.c, which hands the kernel's records to perf_apply_record in the order of their times. */

void perf_read_records(struct perf_recording *recording);
/* False if the input ends first. */
bool perf_skip(struct input *in, uint64_t count);
/* Fails with the place of the record. */
bool perf_too_short(struct perf_recording *recording, const char *what);

/* tasks.c */

void perf_apply_record(struct perf_recording *recording, struct perf_record record);
/* Made if it is new. Valid until the next call. */
struct perf_task *perf_task_of(struct perf_recording *recording, int32_t pid, int32_t tid);

/* samples.c */

void perf_add_sample(struct perf_recording *recording, struct perf_record record);

/* stacks.c */

/* The node of the sample's stack under its thread's. Sets a bit in *flaws for each that it has. */
uint32_t perf_stack_node(struct perf_recording *recording, const struct perf_sample *sample,
                         const struct perf_task *task, unsigned *flaws);

/* modules.c */

uint32_t perf_module_of(struct perf_recording *recording, enum module_kind kind, struct str path,
                        struct build_id id, uint64_t inode);
/* The id of a location. `returns` says that the address is the one after a call. */
uint32_t perf_locate(struct perf_recording *recording, struct address_space space, uint64_t address,
                     bool returns);
void perf_open_listed_modules(struct perf_recording *recording);
void perf_free_modules(struct perf_recording *recording);

/* caveats.c */

void perf_tell_caveats(struct perf_recording *recording);
