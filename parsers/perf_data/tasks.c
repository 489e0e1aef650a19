/*
 * The kernel's records, which tell of threads, their names and their memory. An exec leaves the old
 * mappings until others cover them: samples inside that call still have the old program's stack.
 */
#include <stdio.h>
#include <sys/mman.h>

#include "parsers/perf_data/recording.h"

enum { RECORD_DEFERRED_STACK = 22 };
/* Bits of a record's `misc`. */
enum { MAPPING_HAS_BUILD_ID = 1 << 14, FORK_IS_MADE_UP = 1 << 13 };

static uint32_t process_of(struct perf_recording *recording, int32_t pid)
{
    uint32_t *id = id_map_at(&recording->process_ids, (uint32_t)pid);
    if (*id == NO_ID) {
        *id = (uint32_t)recording->spaces.count;
        VEC_PUSH(recording->spaces, (struct address_space){0});
    }
    return *id;
}

struct perf_task *perf_task_of(struct perf_recording *recording, int32_t pid, int32_t tid)
{
    uint32_t *id = id_map_at(&recording->task_ids, (uint32_t)tid);
    bool is_new = *id == NO_ID;
    if (is_new) {
        *id = (uint32_t)recording->tasks.count;
        VEC_PUSH(recording->tasks,
                 (struct perf_task){.tid = tid, .command = tid ? STR("") : STR("swapper")});
    }
    struct perf_task *task = &recording->tasks.at[*id];
    if (is_new || task->pid != pid) {
        task->pid = pid;
        task->process = process_of(recording, pid);
        task->node = NO_ID;
        snprintf(task->pid_text, sizeof task->pid_text, "%d", pid);
        snprintf(task->tid_text, sizeof task->tid_text, "%d", tid);
    }
    return task;
}

static void read_command(struct perf_recording *recording, struct fields *fields)
{
    int32_t pid = (int32_t)take_u32(fields), tid = (int32_t)take_u32(fields);
    struct perf_task *task = perf_task_of(recording, pid, tid);
    task->command = perf_text(recording, unpadded(fields->rest));
    task->node = NO_ID;
}

/* For a process that was running already, perf makes up a fork and then lists its mappings. */
static void read_fork(struct perf_recording *recording, struct fields *fields, unsigned misc)
{
    int32_t pid = (int32_t)take_u32(fields), parent_pid = (int32_t)take_u32(fields);
    int32_t tid = (int32_t)take_u32(fields), parent_tid = (int32_t)take_u32(fields);
    struct perf_task parent = *perf_task_of(recording, parent_pid, parent_tid);
    struct perf_task *child = perf_task_of(recording, pid, tid);
    child->command = parent.command;
    child->node = NO_ID;
    struct address_space *spaces = recording->spaces.at;
    if (pid != parent_pid)
        spaces[child->process] = misc & FORK_IS_MADE_UP
                                     ? (struct address_space){0}
                                     : mappings_fork(&recording->mappings, &spaces[parent.process]);
}

static void map_kernel(struct perf_recording *recording, struct mapping mapping, struct str path,
                       struct build_id id, uint64_t offset)
{
    struct str anchor = path;
    bool is_core = str_skip(&anchor, STR(KERNEL_NAME));
    if (is_core) {
        recording->kernel.anchor = perf_text(recording, anchor);
        recording->kernel.anchor_address = offset;
        recording->kernel.id = id;
        if (!mapping.start && !mapping.end) /* hidden from the user who recorded */
            mapping.end = UINT64_MAX;
    }
    mapping.module = perf_module_of(recording, is_core ? MODULE_KERNEL : MODULE_DRIVER,
                                    is_core ? STR(KERNEL_NAME) : path, id, 0);
    if (is_core)
        recording->kernel.core = mapping;
    mappings_add(&recording->mappings, &recording->kernel_space, mapping);
}

/* Code in such memory was written there by the process. */
static bool has_no_file(struct str path)
{
    const struct str starts[] = {STR("//anon"), STR("/dev/zero"), STR("/anon_hugepage"),
                                 STR("/SYSV"),  STR("[stack"),    STR("[heap]"),
                                 STR("[anon:")};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(path, starts[i]))
            return true;
    return false;
}

static void read_mapping(struct perf_recording *recording, struct fields *fields,
                         struct perf_record record)
{
    enum { IDENTITY_SIZE = 24, ID_START = 4 };
    int32_t pid = (int32_t)take_u32(fields);
    take_u32(fields);
    uint64_t start = take_u64(fields), size = take_u64(fields), offset = take_u64(fields),
             inode = 0;
    struct mapping mapping = {.start = start, .end = start + MIN(size, UINT64_MAX - start)};
    struct build_id id = {0};
    bool is_code = !(record.misc & PERF_RECORD_MISC_MMAP_DATA);
    if (record.type == PERF_RECORD_MMAP2) {
        struct str identity = take_items(fields, IDENTITY_SIZE, 1);
        is_code = take_u32(fields) & PROT_EXEC;
        take_u32(fields);
        if (fields->overrun)
            return;
        if (record.misc & MAPPING_HAS_BUILD_ID)
            id = build_id_of((struct str){identity.ptr + ID_START, (uint8_t)identity.ptr[0]});
        else
            inode = word_at(identity, 1);
    }
    struct str path = unpadded(fields->rest);
    unsigned mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_KERNEL)
        map_kernel(recording, mapping, path, id, offset);
    if (mode != PERF_RECORD_MISC_USER)
        return;
    if (is_code && has_no_file(path)) {
        char map[32];
        snprintf(map, sizeof map, "/tmp/perf-%d.map", pid);
        mapping.module = perf_module_of(recording, MODULE_JIT, str_of(map), id, 0);
    } else {
        mapping.bias = start - offset;
        mapping.module =
            perf_module_of(recording, is_code ? MODULE_FILE : MODULE_DATA, path, id, inode);
    }
    uint32_t process = process_of(recording, pid);
    mappings_add(&recording->mappings, &recording->spaces.at[process], mapping);
}

/* Code that the kernel makes as it runs, such as a BPF program. */
static void read_kernel_symbol(struct perf_recording *recording, struct fields *fields)
{
    struct mapping mapping = {.start = take_u64(fields)};
    mapping.end = mapping.start + take_u32(fields);
    take_u32(fields);
    mapping.module =
        perf_module_of(recording, MODULE_BPF, unpadded(fields->rest), (struct build_id){0}, 0);
    mappings_add(&recording->mappings, &recording->kernel_space, mapping);
}

static void add_lost(struct perf_recording *recording, int64_t *sum, uint64_t lost)
{
    add_checked(sum, (int64_t)MIN(lost, INT64_MAX), "the count of lost samples", recording->diag);
}

void perf_apply_record(struct perf_recording *recording, struct perf_record record)
{
    struct fields fields = {record.body, false};
    switch (record.type) {
    case PERF_RECORD_SAMPLE:
        perf_add_sample(recording, record);
        break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        read_mapping(recording, &fields, record);
        break;
    case PERF_RECORD_COMM:
        read_command(recording, &fields);
        break;
    case PERF_RECORD_FORK:
        read_fork(recording, &fields, record.misc);
        break;
    case PERF_RECORD_KSYMBOL:
        read_kernel_symbol(recording, &fields);
        break;
    case PERF_RECORD_LOST:
        take_u64(&fields);
        add_lost(recording, &recording->lost_records, take_u64(&fields));
        break;
    case PERF_RECORD_LOST_SAMPLES:
        add_lost(recording, &recording->lost_samples, take_u64(&fields));
        break;
    case PERF_RECORD_THROTTLE:
        recording->throttles++;
        break;
    case RECORD_DEFERRED_STACK:
        diag_count(recording->diag, "skipped user stacks that the kernel sent after their samples");
        break;
    default:
        break;
    }
    if (fields.overrun)
        perf_too_short(recording, "a record");
}
