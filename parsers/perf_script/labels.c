#include "parsers/perf_script/labels.h"

/* A command is a thread's. A process has that of its main thread, or until then the first seen. */
static struct str process_name(struct perf_processes *processes, const struct perf_header *header)
{
    if (!header->process.len)
        return header->command;
    uint32_t id = intern(&processes->ids, header->process);
    VEC_EXTEND(processes->names, (size_t)id + 1);
    struct strbuf *name = &processes->names.at[id];
    if (!name->count || str_equal(header->process, header->thread)) {
        strbuf_truncate(name, 0);
        strbuf_add(name, header->command);
        strbuf_puts(name, name->count ? " (" : "(");
        strbuf_add(name, header->process);
        strbuf_putc(name, ')');
    }
    return strbuf_str(name);
}

/* "[002]" is 2, and "[-01]" is none. */
static struct str cpu_number(struct str cpu)
{
    if (!str_skip(&cpu, STR("[")) || !is_digit(cpu.ptr[0]))
        return STR("");
    for (cpu.len--; cpu.len > 1 && cpu.ptr[0] == '0';)
        cpu = str_after(cpu, 1);
    return cpu;
}

void perf_use_labels(struct perf_processes *processes, const struct perf_header *header,
                     struct builder *builder)
{
    uint32_t set =
        builder_label(builder, NO_LABELS, STR("process"), process_name(processes, header));
    builder_use_labels(builder, builder_label(builder, set, STR("cpu"), cpu_number(header->cpu)));
}

void perf_free_processes(struct perf_processes *processes)
{
    for (size_t i = 0; i < processes->names.count; i++)
        free(processes->names.at[i].at);
    free(processes->names.at);
    interner_free(&processes->ids);
}
