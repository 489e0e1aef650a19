/*
 * Pajé traces, after version 1.3.1 of the format's description. A header of %EventDef blocks gives
 * each kind of line a number and an order of fields, and both differ from writer to writer.
 *
 * Real traces mix old and new field names, break the declared types of fields and containers, use
 * types that they never define, are not always sorted, and do not say what unit their clock has.
 * The lines of any one stack of states are in order, so one pass reads them.
 */
#include <math.h>

#include "parsers/format.h"
#include "parsers/paje/events.h"
#include "parsers/paje/links.h"
#include "parsers/paje/states.h"
#include "parsers/paje/variables.h"

enum { MILLISECOND = 1000000, SECOND = 1000000000, MAX_TITLE_LINES = 3 };

/* Keeps every sum and integral of a variable finite. */
#define MAX_VARIABLE 1e100

enum writer { SOME_WRITER, SIMGRID, STARPU, EZTRACE, NETGEN };

static const struct {
    const char *name;
    int64_t unit;
} writers[] = {
    [SOME_WRITER] = {"", SECOND},       [SIMGRID] = {"SimGrid", SECOND},
    [STARPU] = {"StarPU", MILLISECOND}, [EZTRACE] = {"EZTrace", MILLISECOND},
    [NETGEN] = {"Netgen", MILLISECOND},
};

struct parser {
    struct paje_reader reader;
    struct paje_trace trace;
    struct paje_states *states;
    struct paje_links *links;
    struct paje_variables *variables;
    struct paje_events *events;
    enum writer writer;
    bool clock_runs;
    int64_t unit, origin;
    struct strbuf number;
};

static enum confidence paje_sniff(struct str head, bool whole)
{
    (void)whole;
    int titles = 0;
    for (struct str line; titles <= MAX_TITLE_LINES && str_next_line(&head, &line);) {
        if (paje_opens_block(line))
            return titles ? SNIFF_LIKELY : SNIFF_CERTAIN;
        line = str_trim(line);
        titles += line.len && line.ptr[0] != '#';
    }
    return SNIFF_NO;
}

static bool has_type(struct paje_trace *trace, const char *alias)
{
    return paje_type_name(trace, BY_IDENTIFIER, alias)[0];
}

/* Writers define their types before their first timestamp, which is when this is asked. */
static enum writer recognise_writer(struct parser *parser)
{
    struct paje_trace *trace = &parser->trace;
    if (parser->reader.generator && strstr(parser->reader.generator, "SimGrid"))
        return SIMGRID;
    if ((has_type(trace, "Mn") && has_type(trace, "Mm")) ||
        paje_type_name(trace, BY_NAME, "Memory Node State")[0])
        return STARPU;
    if (has_type(trace, "CT_Program") && has_type(trace, "CT_Thread") &&
        has_type(trace, "ST_Thread"))
        return EZTRACE;
    return strcmp(paje_type_name(trace, BY_IDENTIFIER, "a1"), "Task Manager") == 0 ? NETGEN
                                                                                   : SOME_WRITER;
}

static void choose_unit(struct parser *parser)
{
    struct builder *builder = parser->trace.builder;
    parser->writer = recognise_writer(parser);
    const char *writer = writers[parser->writer].name, *generator = parser->reader.generator;
    builder_meta(builder, STR("written by"), str_of(generator ? generator : writer));
    if (parser->unit)
        return;
    parser->unit = writers[parser->writer].unit;
    const char *unit = parser->unit == SECOND ? "seconds" : "milliseconds";
    if (parser->writer == SOME_WRITER)
        builder_note(builder, "Timestamps are taken as %s; if they are not, give --time-unit.",
                     unit);
    else
        builder_note(builder, "Timestamps are taken as %s, as %s writes them (see --time-unit).",
                     unit, writer);
}

/* A copy with a NUL, and a point for the comma that printf writes in some locales. */
static struct str with_point(struct parser *parser, struct str number)
{
    strbuf_truncate(&parser->number, 0);
    strbuf_add(&parser->number, number);
    char *comma = strchr(parser->number.at, ',');
    if (comma)
        *comma = '.';
    return strbuf_str(&parser->number);
}

static bool scale_time(struct str text, int64_t unit, int64_t *time)
{
    return unit == SECOND || unit == MILLISECOND ? str_to_scaled(text, unit == SECOND ? 9 : 6, time)
                                                 : scale_number(text, unit, time);
}

static bool read_time(struct parser *parser, struct str text, int64_t *time)
{
    if (!parser->clock_runs)
        choose_unit(parser);
    if (!scale_time(text, parser->unit, time) &&
        !scale_time(with_point(parser, text), parser->unit, time))
        return input_fail(parser->reader.in,
                          "expected a time, found '%.*s' (if that is one, it passes the limit of "
                          "2^63 ns; see --time-unit)",
                          STR_SHOWN(text));
    if (!parser->clock_runs)
        parser->origin = *time;
    parser->clock_runs = true;
    if (__builtin_sub_overflow(*time, parser->origin, time) || *time == STILL_ALIVE ||
        *time == UNKNOWN)
        return fail_too_large(parser->reader.in->diag, "the length of the recording in ns");
    parser->trace.end = MAX(parser->trace.end, *time);
    return true;
}

static void update_variable(struct parser *parser, const struct paje_line *line)
{
    struct str text = with_point(parser, line->record->field[FIELD_VALUE]);
    char *end;
    double value = strtod(text.ptr, &end);
    if (text.len && end == text.ptr + text.len && fabs(value) <= MAX_VARIABLE)
        paje_variables_update(parser->variables, line, value);
    else
        diag_count(parser->reader.in->diag, "skipped updates of variables to no finite number");
}

static void obey_timed(struct parser *parser, const struct paje_record *record, int64_t time)
{
    struct paje_trace *trace = &parser->trace;
    if (record->kind == CREATE_CONTAINER) {
        paje_create_container(trace, record);
        return;
    }
    if (record->kind == DESTROY_CONTAINER) {
        paje_states_destroy(parser->states, paje_container(trace, record->field[FIELD_NAME]), time);
        return;
    }
    struct paje_line line = {.record = record, .time = time};
    line.type = paje_type(trace, record->field[FIELD_TYPE]);
    line.container = paje_container(trace, record->field[FIELD_CONTAINER]);
    if (record->kind <= RESET_STATE)
        paje_states_change(parser->states, &line);
    else if (record->kind == NEW_EVENT)
        paje_events_add(parser->events, &line);
    else if (record->kind <= SUB_VARIABLE)
        update_variable(parser, &line);
    else
        paje_links_add(parser->links, &line, parser->writer == STARPU);
}

static void obey(struct parser *parser, const struct paje_record *record)
{
    struct diag *diag = parser->reader.in->diag;
    int64_t time;
    if (record->field[FIELD_FILENAME].len &&
        (record->kind == TRACE_FILE || record->kind == CREATE_CONTAINER))
        diag_count(diag, "lines refer to further trace files, which are not read");
    if (record->kind < DEFINE_VALUE)
        paje_define_type(&parser->trace, record);
    else if (record->kind == DEFINE_VALUE)
        paje_define_value(&parser->trace, record);
    else if (record->kind == UNKNOWN_KIND)
        diag_count(diag, "skipped lines of a kind that Pajé does not have");
    else if (record->kind != TRACE_FILE && read_time(parser, record->field[FIELD_TIME], &time))
        obey_timed(parser, record, time);
}

static void finish(struct parser *parser)
{
    struct paje_trace *trace = &parser->trace;
    struct builder *builder = trace->builder;
    diag_leave_place(builder_diag(builder));
    if (!parser->reader.layouts.count)
        diag_fail(builder_diag(builder), "found no %%EventDef, so this is not a Pajé trace");
    else if (!trace->types.count && !parser->clock_runs)
        diag_fail(builder_diag(builder), "the trace has a header and nothing more");
    builder_meta(builder, STR("duration"), str_of(format_value(trace->end, UNIT_NS).text));
    builder_count(builder, "containers", (int64_t)trace->containers.count - 1);
    paje_states_end(parser->states);
    paje_links_end(parser->links);
    paje_events_end(parser->events);
    paje_variables_end(parser->variables);
    paje_trace_free(trace);
    paje_reader_free(&parser->reader);
    free(parser->number.at);
}

static void paje_parse(struct input *in, struct builder *builder,
                       const struct read_options *options)
{
    struct parser parser = {
        .reader = {.in = in}, .trace = paje_trace_new(builder), .unit = options->time_unit};
    parser.states = paje_states_new(&parser.trace, options->state_type);
    parser.links = paje_links_new(&parser.trace);
    parser.variables = paje_variables_new(&parser.trace);
    parser.events = paje_events_new(&parser.trace);
    bool last_is_bare = false;
    for (struct paje_record record; paje_next_record(&parser.reader, &record);) {
        last_is_bare = in->unterminated;
        obey(&parser, &record);
    }
    /* A line that is cut within its last field looks whole. */
    if (last_is_bare && paje_states_open(parser.states))
        diag_warn(in->diag,
                  "the trace seems cut short in line %s: no line end, and states are open",
                  format_count((int64_t)in->diag->line).text);
    finish(&parser);
}

const struct format format_paje = {
    .name = "paje",
    .summary = "Pajé traces, as from SimGrid, StarPU and EZTrace",
    .takes = TAKES_WINDOW | TAKES_TIME_UNIT | TAKES_STATE_TYPE,
    .is_log = true,
    .sniff = paje_sniff,
    .parse = paje_parse,
};
