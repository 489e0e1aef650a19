/*
 * The file that `perf record` writes, or sends down a pipe. perf_event_open(2) specifies the
 * kernel's records, and perf.data-file-format.txt in perf's documentation the rest.
 *
 * It has addresses and no names: those come from the binaries, as they are when it is read.
 */
#include "parsers/perf_data/recording.h"

#define MAGIC 0x32454c4946524550u /* "PERFILE2" on a little-endian machine */

static enum confidence perf_data_sniff(struct str head, bool whole)
{
    (void)whole;
    return take_u64(&(struct fields){head, false}) == MAGIC ? SNIFF_CERTAIN : SNIFF_NO;
}

static bool can_start(struct input *in, const char *symfs)
{
    struct stat status;
    if (symfs && (stat(symfs, &status) != 0 || !S_ISDIR(status.st_mode)))
        return input_fail(in, "--symfs needs a folder, and '%s' is none", symfs);
    struct str head = input_peek(in, sizeof(uint64_t));
    const char *advice = format_advice(head);
    return perf_data_sniff(head, false) ||
           input_fail(in, "%s", advice ? advice : "it does not start as perf.data does");
}

static void free_recording(struct perf_recording *recording)
{
    perf_free_modules(recording);
    perf_free_processes(&recording->processes);
    interner_free(&recording->texts);
    interner_free(&recording->id_paths);
    interner_free(&recording->counter_keys);
    id_map_free(&recording->event_ids);
    id_map_free(&recording->task_ids);
    id_map_free(&recording->process_ids);
    free(recording->events.at);
    free(recording->build_ids.at);
    free(recording->tasks.at);
    free(recording->spaces.at);
    free(recording->mappings.at);
    free(recording->stack.at);
    free(recording->scratch.at);
    free(recording->counters.at);
}

static void perf_data_parse(struct input *in, struct builder *builder,
                            const struct read_options *options)
{
    struct perf_recording recording = {.in = in,
                                       .builder = builder,
                                       .diag = in->diag,
                                       .root = options->symfs ? options->symfs : "",
                                       .seen = {.first_time = UNKNOWN},
                                       .labelled_node = NO_ID};
    struct stat status;
    int descriptor = input_descriptor(in);
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        recording.modified = status.st_mtime;
    if (can_start(in, options->symfs) && perf_read_file_header(&recording))
        perf_read_records(&recording);
    diag_leave_place(in->diag);
    if (!recording.seen.samples && in->diag->warnings.count)
        input_fail(in, "it holds no samples: %s", VEC_LAST(in->diag->warnings).text);
    else if (!recording.seen.samples)
        input_fail(in, "it holds no samples; record for longer, or with a higher -F");
    if (input_ok(in)) {
        perf_describe(builder, &recording.seen, recording.sampled_events);
        perf_tell_caveats(&recording);
    }
    free_recording(&recording);
}

const struct format format_perf_data = {
    .name = "perf-data",
    .summary = "the perf.data that Linux `perf record` writes",
    .takes = TAKES_WINDOW | TAKES_SYMFS,
    .sniff = perf_data_sniff,
    .parse = perf_data_parse,
};
