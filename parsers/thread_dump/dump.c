#include "parsers/thread_dump/dump.h"

#include <inttypes.h>

uint32_t dump_text(struct dump *dump, struct str text)
{
    return text.len ? intern(&dump->texts, text) : NO_ID;
}

struct dumped_thread *dump_add_thread(struct dump *dump, struct str name, struct str id)
{
    if (id.len && intern_find(&dump->ids, id) != NO_ID)
        dump_flush(dump);
    if (id.len)
        intern(&dump->ids, id);
    struct dumped_thread thread = {
        .node = name.len ? builder_thread(dump->builder, ROOT, name, id) : ROOT,
        .name = dump_text(dump, name),
        .state = NO_ID,
        .weight = 1,
        .labels = NO_LABELS,
        .first_frame = dump->frames.count,
        .awaited = NO_ID,
        .class = NO_ID,
        .holder_name = NO_ID,
        .holder = NO_ID,
        .deadlock = NO_ID,
    };
    VEC_PUSH(dump->threads, thread);
    dump->open = true;
    return dump_thread(dump);
}

void dump_add_frame(struct dump *dump, uint32_t function, int64_t line)
{
    struct dumped_thread *thread = dump_thread(dump);
    VEC_PUSH(dump->frames, builder_at_line(dump->builder, function, STR(""), line));
    thread->stack_hash = hash_u64(thread->stack_hash + id_pair(function, (uint32_t)line));
    if (++thread->frames > MAX_STACK_DEPTH)
        profile_too_deep(dump->in->diag);
}

static uint32_t add_label(struct dump *dump, uint32_t set, const char *key, uint32_t text)
{
    return text == NO_ID
               ? set
               : builder_label(dump->builder, set, str_of(key), dump->texts.keys.at[text]);
}

static uint32_t labels_of(struct dump *dump, const struct dumped_thread *thread)
{
    uint32_t set = add_label(dump, thread->labels, "state", thread->state);
    set = add_label(dump, set, "class", thread->class);
    set = add_label(dump, set, "holder", thread->holder_name);
    set = add_label(dump, set, "deadlock", thread->deadlock);
    strbuf_truncate(&dump->text, 0);
    if (thread->queued)
        strbuf_printf(&dump->text, "%" PRId64, thread->waiters);
    return builder_label(dump->builder, set, STR("waiters"), strbuf_str(&dump->text));
}

static void add_sample(struct dump *dump, uint32_t node, struct str name, const char *about,
                       int64_t weight)
{
    uint32_t known = builder_metric_count(dump->builder);
    uint32_t metric = builder_metric(dump->builder, name, UNIT_COUNT);
    if (metric == known) {
        builder_describe(dump->builder, metric, about);
        builder_set_samples(dump->builder, metric, metric);
    }
    if (weight)
        builder_add(dump->builder, node, metric, weight);
}

static void add_thread(struct dump *dump, const struct dumped_thread *thread)
{
    struct builder *builder = dump->builder;
    uint32_t node = thread->node;
    if (thread->truncated)
        node = builder_child(builder, node, builder_marker(builder, "[truncated stacks]"));
    for (size_t i = thread->frames; i-- > 0;) {
        size_t at = (i + thread->carrier_frames) % thread->frames;
        node = builder_child(builder, node, dump->frames.at[thread->first_frame + at]);
    }
    builder_use_labels(builder, labels_of(dump, thread));
    add_sample(dump, node, STR("samples"), "threads, running or not, counted in each dump",
               thread->weight);
    if (thread->state != NO_ID)
        add_sample(dump, node, STR("runnable"),
                   "threads that the dump calls runnable; in Java they may wait in native code",
                   thread->runnable ? thread->weight : 0);
}

void dump_flush(struct dump *dump)
{
    struct diag *diag = dump->in->diag;
    int64_t count = 0;
    for (size_t i = 0; i < dump->threads.count; i++)
        add_checked(&count, dump->threads.at[i].weight, "the number of threads", diag);
    if (!diag->failed)
        dump_trace_locks(dump);
    for (size_t i = 0; i < dump->threads.count && !diag->failed; i++)
        if (dump->threads.at[i].frames || dump->threads.at[i].node == ROOT)
            add_thread(dump, &dump->threads.at[i]);
    if (dump->promised && dump->promised != count)
        diag_warn(diag, "a dump says that it has %" PRId64 " goroutines, and lists %" PRId64,
                  dump->promised, count);
    if (dump->awaits_trailer)
        diag_count(diag, "dumps are cut short, so threads may be missing");
    dump->dumps += dump->frames.count > 0;
    dump->threads.count = dump->frames.count = 0;
    dump->open = dump->is_titled = dump->all_asleep = dump->awaits_trailer = false;
    dump->promised = 0;
    dump->subject = NO_ID;
    interner_free(&dump->texts);
    interner_free(&dump->ids);
    dump->texts = dump->ids = (struct interner){0};
    id_map_free(&dump->owners);
    id_map_free(&dump->told);
}

void dump_free(struct dump *dump)
{
    free(dump->threads.at);
    free(dump->frames.at);
    free(dump->text.at);
    free(dump->pending.at);
}
