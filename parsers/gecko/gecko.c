/*
 * The Firefox Profiler's JSON: the raw layout that Firefox writes, and the processed one of samply
 * and of the viewer's downloads (docs-developer/ in github.com/firefox-devtools/profiler). The
 * processed layout changes often, so keys decide here and version numbers do not. Old files wrap
 * the profile in a "profile" key, or hold a child process as JSON inside a string.
 */
#include "parsers/format.h"
#include "parsers/gecko/samples.h"
#include "parsers/gecko/tables.h"

static enum confidence gecko_sniff(struct str head, bool whole)
{
    (void)whole;
    enum { SURE = 0x3F, META = 0x40, SAMPLES = 0x80 };
    static const char *const paths[] = {"meta.preprocessedProfileVersion",
                                        "meta.stackwalk",
                                        "profile.meta.stackwalk",
                                        "threads[].stackTable",
                                        "profile.threads[].stackTable",
                                        "shared.stackTable",
                                        "meta.interval",
                                        "threads[].samples"};
    uint32_t found = json_find_paths(head, paths, COUNT_OF(paths));
    return found & SURE || (found & META && found & SAMPLES) ? SNIFF_LIKELY : SNIFF_NO;
}

#define NO_PROCESS SIZE_MAX

typedef VEC(struct str) str_list;

static void read_meta(struct gecko *file, struct json *json, size_t number)
{
    static const char *const shown[] = {
        "product",     "oscpu",   "platform", "abi",
        "misc",        "CPUName", "version",  "preprocessedProfileVersion",
        "importedFrom"};
    struct gecko_process *process = &file->processes.at[number];
    bool outermost = !process->is_child;
    for (struct str key; json_key(json, &key);) {
        size_t field = 0;
        while (field < COUNT_OF(shown) && !str_is(key, shown[field]))
            field++;
        if (str_is(key, "startTime")) {
            if (!str_to_scaled(json_scalar(json), 6, &process->start))
                process->start = 0;
        } else if (str_is(key, "sampleUnits")) {
            for (bool entered = json_object(json); entered && json_key(json, &key);) {
                if (str_is(key, "threadCPUDelta"))
                    process->cpu_unit = gecko_text(file, json);
                else
                    json_skip(json);
            }
        } else if (outermost && str_is(key, "symbolicated")) {
            file->symbolicated = str_is(json_scalar(json), "true");
        } else if (outermost && str_is(key, "interval")) {
            builder_meta(file->builder, STR("interval (ms)"), json_scalar(json));
        } else if (outermost && field < COUNT_OF(shown)) {
            builder_meta(file->builder, str_of(shown[field]), json_scalar(json));
        } else {
            json_skip(json);
        }
    }
}

/* Keeps the thread if it has samples. */
static void read_thread(struct gecko *file, struct json *json, size_t process)
{
    struct gecko_thread thread = {.process = process};
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "name"))
            thread.name = gecko_text(file, json);
        else if (str_is(key, "processName"))
            thread.process_name = gecko_text(file, json);
        else if (str_is(key, "pid"))
            thread.pid = gecko_text(file, json);
        else if (str_is(key, "tid"))
            thread.tid = gecko_text(file, json);
        else
            tables_read_field(file, json, key, &thread.tables);
    }
    struct table *samples = thread.tables.named[TABLE_SAMPLES];
    file->has_samples |= samples != NULL;
    if (!samples || !samples->columns[COLUMN_STACK].count) {
        tables_free(&thread.tables);
        return;
    }
    /* The first delta has no sample before it: it can be all that the thread has ever used. */
    thread.had_used_cpu = table_cell(samples, COLUMN_CPU, 0) > 0;
    if (thread.had_used_cpu)
        samples->columns[COLUMN_CPU].at[0] = 0;
    if (!gecko_needs_times(file))
        gecko_merge_samples(samples, json->in->diag);
    VEC_PUSH(file->threads, thread);
}

static void read_field(struct gecko *file, struct json *json, struct str key, size_t number,
                       str_list *quoted)
{
    struct gecko_process *process = &file->processes.at[number];
    if (str_is(key, "meta")) {
        if (json_object(json))
            read_meta(file, json, number);
    } else if (str_is(key, "threads")) {
        for (bool listed = json_array(json); listed && json_item(json);) {
            if (quoted && json_peek(json) == JSON_STRING)
                VEC_PUSH(*quoted, gecko_text(file, json));
            else if (json_object(json))
                read_thread(file, json, number);
        }
    } else if (str_is(key, "shared")) {
        for (bool entered = json_object(json); entered && json_key(json, &key);)
            tables_read_field(file, json, key, &process->shared);
    } else if (str_is(key, "libs")) {
        tables_read_field(file, json, key, &process->shared);
    } else if (str_is(key, "processes")) {
        process->listing_processes = json_array(json);
    } else {
        json_skip(json);
    }
}

/* Enters a profile's object, and returns its number, or `parent` if it is absent. */
static size_t enter_process(struct gecko *file, struct json *json, size_t parent, bool is_child)
{
    if (!json_object(json))
        return parent;
    VEC_PUSH(file->processes, (struct gecko_process){.parent = parent, .is_child = is_child});
    return file->processes.count - 1;
}

/* Reads a profile and those nested in it. Profiles inside strings go to `quoted`, for later. */
static void read_processes(struct gecko *file, struct json *json, size_t parent, str_list *quoted)
{
    for (size_t number = enter_process(file, json, parent, parent != NO_PROCESS);
         number != parent;) {
        struct gecko_process *process = &file->processes.at[number];
        struct str key;
        if (process->listing_processes) {
            if ((process->listing_processes = json_item(json)))
                number = enter_process(file, json, number, true);
        } else if (!json_key(json, &key)) {
            number = process->parent;
        } else if (str_is(key, "profile")) {
            number = enter_process(file, json, number, process->is_child);
        } else {
            read_field(file, json, key, number, quoted);
        }
    }
}

static void read_quoted(struct gecko *file, struct str text)
{
    struct input *in = input_from_memory(text, builder_diag(file->builder));
    struct json json;
    json_open(&json, in);
    read_processes(file, &json, 0, NULL);
    if (json.cut)
        input_fail(in, "the profile of a child process, which a string holds, is incomplete");
    json_close(&json);
    input_close(in);
}

static void gecko_parse(struct input *in, struct builder *builder,
                        const struct read_options *options)
{
    (void)options;
    struct gecko file = {.builder = builder};
    str_list quoted = {0};
    struct json json;
    json_open(&json, in);
    read_processes(&file, &json, NO_PROCESS, &quoted);
    json_close(&json);
    file.cut = json.cut;
    for (size_t i = 0; i < quoted.count && input_ok(in); i++)
        read_quoted(&file, quoted.at[i]);
    if (!file.has_samples)
        json_lacks(&json, "thread with a table of samples");
    if (input_ok(in))
        gecko_build(&file);

    for (size_t i = 0; i < file.threads.count; i++)
        tables_free(&file.threads.at[i].tables);
    for (size_t i = 0; i < file.processes.count; i++)
        tables_free(&file.processes.at[i].shared);
    free(file.threads.at);
    free(file.processes.at);
    free(quoted.at);
    arena_free(&file.text);
}

const struct format format_gecko = {
    .name = "gecko",
    .summary = "Firefox Profiler and samply JSON, raw or processed",
    .takes = TAKES_WINDOW,
    .sniff = gecko_sniff,
    .parse = gecko_parse,
};
