/*
 * The text that `perf script` prints, and simpleperf's copy of it: a header line, the frames leaf
 * first, and an empty line. Without call stacks, a sample is a single line that ends in its frame.
 *
 * perf-script(1) lists the fields but not their layout, which depends on the version, on how the
 * recording was made, and on -F. Any field can be missing, and one file can mix events.
 */
#include "parsers/perf_script/events.h"
#include "parsers/perf_script/labels.h"
#include "parsers/perf_script/stack.h"

struct sample {
    bool open;
    bool tentative; /* its header could be any text, so it counts only if frames follow */
    bool wanted;
    bool frame_in_header;
    uint64_t line;
    uint32_t thread;
    struct event_metrics metrics;
    int64_t period;
    int64_t time; /* or UNKNOWN */
};

struct reader {
    struct input *in;
    struct builder *builder;
    bool wants_labels;

    struct interner event_names;
    VEC(struct event_metrics) events; /* by id in event_names */
    struct perf_stack stack;
    struct perf_processes processes;
    struct sample sample;
    struct strbuf held; /* the header of a tentative sample */
    bool anchored;      /* some header had a time or an event */
    struct perf_seen seen;
};

static void skip_line(struct reader *reader, uint64_t line)
{
    diag_count_at(reader->in->diag, line, "skipped lines that are neither a sample nor a frame");
}

static void close_sample(struct reader *reader)
{
    const struct sample *sample = &reader->sample;
    if (sample->tentative) {
        skip_line(reader, sample->line);
    } else if (sample->wanted) {
        uint32_t node = perf_find_node(&reader->stack, sample->thread);
        builder_sample(reader->builder, node, sample->metrics.samples, sample->time, 1);
        if (sample->metrics.weight != sample->metrics.samples)
            builder_sample(reader->builder, node, sample->metrics.weight, sample->time,
                           sample->period);
    }
    reader->sample = (struct sample){0};
    perf_clear_stack(&reader->stack);
}

/* False if the sample cannot be weighed as the others of its event are. */
static bool weigh_sample(struct reader *reader, const struct perf_header *header, bool summed)
{
    struct sample *sample = &reader->sample;
    bool has_period = header->period.len > 0;
    struct str name = header->event.len ? header->event
                      : summed          ? STR(OFF_CPU_EVENT)
                      : has_period      ? STR("events")
                                        : STR("samples");
    uint32_t id = intern(&reader->event_names, name);
    if (id == reader->events.count)
        VEC_PUSH(reader->events, perf_add_event(reader->builder, name, has_period));
    sample->metrics = reader->events.at[id];
    if (has_period != (sample->metrics.weight != sample->metrics.samples)) {
        diag_count(reader->in->diag, "skipped samples that differ from the first of their event "
                                     "in having a period or not");
        return false;
    }
    if (has_period && !str_to_i64(header->period, &sample->period))
        return fail_too_large(reader->in->diag, "the period '%.*s'", STR_SHOWN(header->period));
    return true;
}

/* From the first sample, or UNKNOWN. */
static int64_t read_time(struct reader *reader, struct str seconds)
{
    int64_t time = UNKNOWN;
    if (!seconds.len)
        builder_lacks_times(reader->builder,
                            "and this sample has none; print them with `perf script -F +time`");
    else if (!str_to_scaled(seconds, 9, &time))
        fail_too_large(reader->in->diag, "the time '%.*s' in ns", STR_SHOWN(seconds));
    if (time == UNKNOWN || !input_ok(reader->in))
        return UNKNOWN;
    return perf_elapsed(reader->builder, &reader->seen, time);
}

static void open_sample(struct reader *reader, const struct perf_header *header)
{
    struct sample *sample = &reader->sample;
    *sample = (struct sample){.open = true, .thread = ROOT};
    reader->seen.samples++;
    bool summed = perf_is_summed(header);
    if (summed && builder_has_window(reader->builder)) {
        reader->seen.left_out_summed = true;
        return;
    }
    bool weighed = weigh_sample(reader, header, summed);
    sample->time = summed ? UNKNOWN : read_time(reader, header->time);
    sample->wanted = weighed && builder_holds(reader->builder, sample->time);
    struct str name = header->command.len ? header->command : header->thread;
    if (name.len)
        sample->thread = builder_thread(reader->builder, ROOT, name, header->thread);
    if (reader->wants_labels && sample->wanted)
        perf_use_labels(&reader->processes, header, reader->builder);
    if (header->frame.address.len) {
        sample->frame_in_header = true;
        uint32_t site = perf_add_site(&reader->stack, header->frame.whole);
        VEC_PUSH(reader->stack.entries, (struct perf_entry){site, NO_ID});
    }
}

static void push_frame(struct reader *reader, uint32_t site)
{
    struct sample *sample = &reader->sample;
    if (!sample->open) {
        if (reader->anchored) {
            diag_count(reader->in->diag, "skipped frames that follow no sample's header");
            return;
        }
        /* With -F ip,sym the header is an empty line. */
        struct str line = sample->tentative ? strbuf_str(&reader->held) : STR("");
        struct perf_header header;
        if (!perf_read_header(line, &header))
            perf_read_bare_header(line, &header);
        open_sample(reader, &header);
    }
    /* Above a call stack, what looked like a frame is the address of the data. */
    if (sample->frame_in_header)
        reader->stack.entries.count = 0;
    sample->frame_in_header = false;
    reader->seen.has_stack = true;
    if (reader->stack.entries.count == MAX_STACK_DEPTH)
        profile_too_deep(reader->in->diag);
    VEC_PUSH(reader->stack.entries, (struct perf_entry){site, NO_ID});
}

static void read_comment(struct reader *reader, struct str line)
{
    static const char *const kept[] = {"captured on", "hostname",      "os release", "perf version",
                                       "arch",        "nrcpus online", "cpudesc",    "cmdline"};
    line = str_after(line, 1);
    struct str key = str_trim(str_cut(&line, ':'));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (str_is(key, kept[i]))
            builder_meta(reader->builder, key, str_trim(line));
}

/* Without a time, a frame such as "4f2a RegExp: a+" or a warning from perf reads as a header. */
static bool is_credible(const struct reader *reader, const struct perf_header *header)
{
    if (header->time.len || header->side_band)
        return true;
    if (reader->seen.first_time != UNKNOWN)
        return false;
    if (intern_find(&reader->event_names, header->event) != NO_ID)
        return true;
    bool in_stack =
        reader->sample.open && reader->stack.entries.count && !reader->sample.frame_in_header;
    return !in_stack && (header->thread.len || header->period.len || header->frame.address.len);
}

static void read_header(struct reader *reader, const struct perf_header *header)
{
    close_sample(reader);
    if (!header->side_band) {
        reader->anchored = true;
        open_sample(reader, header);
    } else if (str_starts(header->event, STR("PERF_RECORD_LOST"))) {
        diag_count(reader->in->diag, "places where perf lost samples, which no figure includes");
    }
}

static void read_bare_header(struct reader *reader, struct str line)
{
    struct perf_header header;
    close_sample(reader);
    perf_read_bare_header(line, &header);
    if (header.frame.address.len) {
        open_sample(reader, &header);
        return;
    }
    strbuf_truncate(&reader->held, 0);
    strbuf_add(&reader->held, line);
    reader->sample = (struct sample){.tentative = true, .line = reader->in->diag->line};
}

/* A bare address is no frame where the one above it has a tab or a name. */
static bool ends_stack(const struct reader *reader, struct str line)
{
    const struct perf_frame *above =
        reader->stack.entries.count
            ? &reader->stack.sites.at[VEC_LAST(reader->stack.entries).site].text
            : NULL;
    bool tab_above = above && above->whole.ptr[0] == '\t';
    if (line.ptr[0] != '\t')
        return perf_ends_stack(line, tab_above || (above && above->symbol.len));
    /* Disassembly follows two tabs, and `add` reads as an address. */
    return str_starts(line, STR("\t IPC:")) ||
           (tab_above && str_starts(line, STR("\t\t")) && above->whole.ptr[1] != '\t');
}

/* Gives the last frame its source line. False if this is not one that was seen before. */
static bool take_known_source(struct reader *reader, struct str line)
{
    struct perf_stack *stack = &reader->stack;
    if (!stack->sources.places.count || !stack->entries.count || !line.len || line.ptr[0] != ' ' ||
        VEC_LAST(stack->entries).source != NO_ID)
        return false;
    return (VEC_LAST(stack->entries).source = intern_find(&stack->sources.texts, line)) != NO_ID;
}

static void add_source(struct reader *reader, struct str line)
{
    struct perf_entry *above = &VEC_LAST(reader->stack.entries);
    if (above->source == NO_ID)
        above->source = perf_add_source(&reader->stack.sources, line);
}

/* perf starts a frame with a tab. Pasted text has lost them, and is known by what precedes it. */
static void read_line(struct reader *reader, struct str line)
{
    const struct sample *sample = &reader->sample;
    bool tabbed = line.len && line.ptr[0] == '\t';
    if (!tabbed && take_known_source(reader, line))
        return;
    bool expects_frame = sample->tentative || (sample->open && !sample->frame_in_header);
    uint32_t site = tabbed || expects_frame ? perf_known_site(&reader->stack, line) : NO_ID;
    if (site != NO_ID) {
        push_frame(reader, site);
        return;
    }
    bool source_code = line.len > 1 && line.ptr[0] == '|' && is_digit(line.ptr[1]); /* +srccode */
    struct perf_header header;
    if (!str_trim(line).len || (sample->open && expects_frame && ends_stack(reader, line)))
        close_sample(reader);
    else if (perf_is_comment(line))
        read_comment(reader, line);
    else if (!source_code && perf_read_header(line, &header) && (header.time.len || !tabbed) &&
             is_credible(reader, &header))
        read_header(reader, &header);
    else if (source_code)
        return;
    else if (reader->stack.entries.count && perf_is_source_line(line))
        add_source(reader, line);
    else if ((tabbed || expects_frame) && (site = perf_add_site(&reader->stack, line)) != NO_ID)
        push_frame(reader, site);
    else if (!reader->anchored && !(sample->open && expects_frame))
        read_bare_header(reader, line);
    else
        skip_line(reader, reader->in->diag->line);
}

/* A last line without its line end is whole if it ends as a frame does. */
static bool is_cut(const struct reader *reader, struct str line)
{
    bool has_modules = reader->stack.sites.count && reader->stack.sites.at[0].text.module.len;
    struct str text = str_trim(line);
    return has_modules && text.len && !str_ends(text, STR(")")) && !perf_is_comment(line) &&
           !perf_is_source_line(line) && !str_find(line, STR("PERF_RECORD_"));
}

static void perf_parse(struct input *in, struct builder *builder,
                       const struct read_options *options)
{
    (void)options;
    struct reader reader = {.in = in,
                            .builder = builder,
                            .wants_labels = builder_wants(builder).labels,
                            .stack = {.builder = builder},
                            .seen = {.first_time = UNKNOWN}};
    for (struct str line; input_line(in, &line);) {
        if (in->unterminated && is_cut(&reader, line))
            diag_warn(in->diag, "the file is cut short in line %llu, so its last sample is partial",
                      (unsigned long long)in->diag->line);
        else
            read_line(&reader, line);
    }
    close_sample(&reader);
    diag_leave_place(in->diag);
    if (!reader.seen.samples)
        input_fail(in, "it holds no sample as `perf script` prints them");
    perf_describe(builder, &reader.seen, reader.events.count);
    interner_free(&reader.event_names);
    perf_free_stack(&reader.stack);
    perf_free_processes(&reader.processes);
    free(reader.events.at);
    free(reader.held.at);
}

const struct format format_perf_script = {
    .name = "perf-script",
    .summary = "the text that Linux `perf script` and Android's simpleperf print",
    .takes = TAKES_WINDOW,
    .is_log = true,
    .sniff = perf_sniff,
    .parse = perf_parse,
};
