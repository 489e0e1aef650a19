/*
 * The labels "process", "category" and "detail". They are made last, since a process may be named
 * anywhere in the file, and a slice takes its detail from those around it.
 */
#include "parsers/chrome_trace/trace.h"

uint32_t trace_tag(struct trace *trace, struct str category, struct str detail)
{
    struct strbuf *key = &trace->labels.key;
    if (!category.len && !detail.len)
        return 0;
    const char *nul = memchr(category.ptr, '\0', category.len);
    key->count = 0;
    strbuf_add(key, nul ? str_between(category.ptr, nul) : category);
    strbuf_putc(key, '\0');
    strbuf_add(key, detail);
    return intern(&trace->labels.tags, strbuf_str(key)) + 1;
}

static struct str category_of(const struct trace_labels *labels, uint32_t tag)
{
    return tag ? str_of(labels->tags.keys.at[tag - 1].ptr) : STR("");
}

static struct str detail_of(const struct trace_labels *labels, uint32_t tag)
{
    return tag ? str_after(labels->tags.keys.at[tag - 1], category_of(labels, tag).len + 1)
               : STR("");
}

static uint32_t set_of_process(const struct trace *trace, uint32_t process)
{
    const char *name = trace->process_names.at[process];
    return builder_label(trace->builder, NO_LABELS, STR("process"),
                         name ? str_of(name) : trace->pids.keys.at[process]);
}

void trace_label_process(struct trace *trace, uint32_t process)
{
    builder_use_labels(trace->builder, set_of_process(trace, process));
}

void trace_label_slice(struct trace *trace, uint32_t process, uint32_t tag, size_t depth)
{
    struct trace_labels *labels = &trace->labels;
    if (process != labels->process)
        id_map_free(&labels->sets);
    labels->process = process;
    uint32_t around = depth ? labels->details.at[depth - 1] : 0;
    uint32_t detail = detail_of(labels, tag).len ? tag : around;
    VEC_EXTEND(labels->details, depth + 1);
    labels->details.at[depth] = detail;
    uint32_t *set = id_map_at(&labels->sets, id_pair(tag, detail));
    if (*set == NO_ID) {
        *set = builder_label(trace->builder, set_of_process(trace, process), STR("category"),
                             category_of(labels, tag));
        *set = builder_label(trace->builder, *set, STR("detail"), detail_of(labels, detail));
    }
    builder_use_labels(trace->builder, *set);
}

void trace_labels_free(struct trace_labels *labels)
{
    interner_free(&labels->tags);
    id_map_free(&labels->sets);
    free(labels->key.at);
    free(labels->of_async.at);
    free(labels->details.at);
}
