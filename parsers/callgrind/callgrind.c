/*
 * The callgrind format, as "Callgrind Format Specification" in Valgrind's manual defines it. It
 * holds a call graph: each function's self cost, and the count and cost of its calls to each other.
 *
 * Cachegrind writes no calls. Xdebug writes a block per call, and more words after calls= than the
 * positions. Converters define an id twice, use fi= for fl=, and put cfi= after cfn=.
 */
#include <ctype.h>
#include <inttypes.h>

#include "parsers/callgrind/calls.h"
#include "parsers/callgrind/header.h"
#include "parsers/callgrind/names.h"
#include "parsers/common/negative.h"

/* Ids of texts, or NO_ID for those that a call leaves to their defaults. */
struct place {
    uint32_t object, file, name;
};

static const struct place no_place = {NO_ID, NO_ID, NO_ID};

/* The last function of a name, and its last caller. Most look-ups find them again. */
struct latest {
    uint32_t object, file, function;
    uint32_t caller, arc;
};

struct reader {
    struct input *in;
    struct callgrind_header header;
    struct callgrind_calls calls;
    struct callgrind_names names;
    struct interner places;    /* numbers the functions */
    VEC(struct latest) latest; /* by name */
    struct id_map arcs;

    uint32_t object, file, inlined_file;
    bool has_fl, wants_lines;
    int64_t line; /* of the last cost line, which the next may be relative to */
    struct place callee;
    uint32_t function; /* or NO_ID */
    uint32_t arc;      /* that the next cost line belongs to, or NO_ID */
    int64_t count;     /* of those calls */
};

static void look_up_function(struct reader *reader, struct place place)
{
    while (reader->latest.count <= place.name)
        VEC_PUSH(reader->latest, (struct latest){.file = NO_ID});
    uint32_t id = intern(&reader->places, (struct str){(const char *)&place, sizeof place});
    if (id == reader->calls.functions.count)
        VEC_PUSH(reader->calls.functions,
                 (struct callgrind_function){place.object, place.file, place.name, false});
    reader->latest.at[place.name] = (struct latest){place.object, place.file, id, NO_ID, NO_ID};
}

static inline struct latest *find_function(struct reader *reader, struct place place)
{
    if (place.name >= reader->latest.count || reader->latest.at[place.name].file != place.file ||
        reader->latest.at[place.name].object != place.object)
        look_up_function(reader, place);
    return &reader->latest.at[place.name];
}

static uint32_t find_arc(struct reader *reader, uint32_t caller, uint32_t callee)
{
    uint32_t *arc = id_map_at(&reader->arcs, id_pair(caller, callee));
    if (*arc == NO_ID) {
        *arc = (uint32_t)reader->calls.arcs.count;
        VEC_PUSH(reader->calls.arcs, (struct edge){.caller = caller, .callee = callee});
        reader->header.beyond_cachegrind = true;
    }
    return *arc;
}

/* `column` is NULL for a count of calls. */
static bool read_unusual_number(struct reader *reader, struct str word,
                                const struct callgrind_column *column, int64_t *value)
{
    struct str digits = word;
    bool negative = str_skip(&digits, STR("-")), hex = str_skip(&digits, STR("0x")), fits = true;
    *value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int c = (unsigned char)digits.ptr[i];
        if (!(hex ? isxdigit(c) : isdigit(c)))
            digits.len = 0;
        else if (__builtin_mul_overflow(*value, hex ? 16 : 10, value) ||
                 __builtin_add_overflow(*value, isdigit(c) ? c - '0' : (c | 0x20) - 'a' + 10,
                                        value))
            fits = false;
    }
    /* Cachegrind once wrote a point for 0. */
    if (str_is(word, ".") || (negative && digits.len && (column || !*value))) {
        if (*value && column && !column->may_shrink)
            reader->header.events.at[column->event].negative_line = reader->in->diag->line;
        *value = 0;
        return true;
    }
    if (!digits.len)
        return input_fail(reader->in, "expected a whole number, found '%.*s'", STR_SHOWN(word));
    if (negative)
        return input_fail(reader->in, "'%.*s' is negative; a profile can only add up",
                          STR_SHOWN(word));
    return fits || fail_too_large(reader->in->diag, "'%.*s'", STR_SHOWN(word));
}

/* Consumes a number. False at the end of the line, and after an error. */
static inline bool take_number(struct reader *reader, struct str *line,
                               const struct callgrind_column *column, int64_t *value)
{
    while (line->len && is_blank(line->ptr[0]))
        *line = str_after(*line, 1);
    if (!line->len)
        return false;
    struct str rest = *line;
    *value = (int64_t)callgrind_digits(&rest);
    if (rest.len && !is_blank(rest.ptr[0]))
        return read_unusual_number(reader, callgrind_word(line), column, value);
    *line = rest;
    return true;
}

static void add_scaled(struct reader *reader, int64_t *sum, int64_t value, int64_t factor)
{
    if (__builtin_mul_overflow(value, factor, &value) || __builtin_add_overflow(*sum, value, sum))
        fail_too_large(reader->in->diag, "a sum");
}

/* Consumes the positions, and returns the spot that they name, or NO_ID. */
static uint32_t take_spot(struct reader *reader, struct str *line)
{
    for (size_t i = 1; i <= reader->header.positions && line->len; i++) {
        struct str word = callgrind_word(line);
        if (i == reader->header.line_position && !callgrind_move(&reader->line, word))
            diag_count(reader->in->diag,
                       "positions that are no line number, whose cost has no line");
    }
    if (!reader->header.line_position || reader->line <= 0 || reader->line > UINT32_MAX)
        return NO_ID;
    return callgrind_spot(
        &reader->calls.spots,
        (struct spot){reader->function, reader->inlined_file, (uint32_t)reader->line, reader->arc});
}

/* It is compiled twice, so that lines cost nothing unless they are wanted. */
static inline __attribute__((always_inline)) void read_costs(struct reader *reader, struct str line,
                                                             bool wants_lines)
{
    if (!reader->header.columns.count || reader->function == NO_ID) {
        diag_count(reader->in->diag, "skipped cost lines that come before events: or fn=");
        return;
    }
    uint32_t spot = NO_ID;
    if (wants_lines)
        spot = take_spot(reader, &line);
    else
        for (size_t i = 0; i < reader->header.positions && line.len; i++)
            callgrind_word(&line);
    if (spot != NO_ID && reader->arc != NO_ID)
        add_scaled(reader, &reader->calls.spots.list.at[spot].calls, reader->count, 1);
    int64_t value;
    struct callgrind_column *column = reader->header.columns.at;
    for (size_t left = reader->header.columns.count; left; left--, column++) {
        struct callgrind_costs *costs = &reader->calls.costs.at[column->event];
        if (!take_number(reader, &line, column, &value))
            break;
        if (reader->arc != NO_ID) {
            VEC_EXTEND(costs->inclusive, (size_t)reader->arc + 1);
            add_scaled(reader, &costs->inclusive.at[reader->arc], value, column->factor);
        } else {
            VEC_EXTEND(costs->self, (size_t)reader->function + 1);
            add_scaled(reader, &costs->self.at[reader->function], value, column->factor);
            column->sum += (uint64_t)value;
        }
        if (spot != NO_ID) {
            VEC_EXTEND(costs->at_spot, (size_t)spot + 1);
            add_scaled(reader, &costs->at_spot.at[spot], value, column->factor);
        }
    }
    if (line.len && callgrind_word(&line).len)
        input_fail(reader->in, "this line has more numbers than positions: and events: name");
    reader->arc = NO_ID;
}

static __attribute__((noinline)) void read_costs_at_line(struct reader *reader, struct str line)
{
    read_costs(reader, line, true);
}

/* A callee's object and file hold for one call; its name holds until the next cfn=. */
static void read_call(struct reader *reader, struct str text)
{
    struct place callee = reader->callee;
    int64_t count;
    if (reader->function == NO_ID || callee.name == NO_ID ||
        !take_number(reader, &text, NULL, &count)) {
        input_fail(reader->in, "calls= needs a count, and fn= and cfn= lines before it");
        return;
    }
    callee.object = callee.object == NO_ID ? reader->object : callee.object;
    callee.file = callee.file == NO_ID ? reader->inlined_file : callee.file;
    reader->callee.object = reader->callee.file = NO_ID;

    struct latest *target = find_function(reader, callee);
    if (target->caller != reader->function) {
        target->caller = reader->function;
        target->arc = find_arc(reader, target->caller, target->function);
    }
    reader->arc = target->arc;
    reader->count = count;
    add_scaled(reader, &reader->calls.arcs.at[reader->arc].calls, count, 1);
}

static void start_function(struct reader *reader, uint32_t name)
{
    if (!reader->has_fl)
        reader->file = reader->inlined_file;
    reader->inlined_file = reader->file;
    reader->function =
        find_function(reader, (struct place){reader->object, reader->file, name})->function;
    reader->calls.functions.at[reader->function].has_block = true;
    reader->callee = no_place;
}

/* As str_skip, but inline: most lines of a file pass through several of these. */
static inline bool has_key(struct str *line, struct str key)
{
    if (line->len < key.len || memcmp(line->ptr, key.ptr, key.len) != 0)
        return false;
    *line = str_after(*line, key.len);
    return true;
}

/* False if it is no "key=value" line of the format. */
static bool read_setting(struct reader *reader, struct str line)
{
    if (has_key(&line, STR("fn="))) {
        start_function(reader, callgrind_name(&reader->names, FUNCTIONS, line));
    } else if (has_key(&line, STR("fl="))) {
        reader->file = reader->inlined_file = callgrind_name(&reader->names, FILES, line);
        reader->has_fl = true;
    } else if (has_key(&line, STR("cfn="))) {
        reader->callee.name = callgrind_name(&reader->names, FUNCTIONS, line);
    } else if (has_key(&line, STR("cfl=")) || has_key(&line, STR("cfi="))) {
        reader->callee.file = callgrind_name(&reader->names, FILES, line);
    } else if (has_key(&line, STR("calls="))) {
        read_call(reader, line);
    } else if (has_key(&line, STR("fi=")) || has_key(&line, STR("fe="))) {
        reader->inlined_file = callgrind_name(&reader->names, FILES, line);
    } else if (has_key(&line, STR("cob="))) {
        reader->callee.object = callgrind_name(&reader->names, OBJECTS, line);
    } else if (has_key(&line, STR("ob="))) {
        reader->object = callgrind_name(&reader->names, OBJECTS, line);
    } else if (has_key(&line, STR("jfi="))) { /* Jumps cost nothing, but may define a name. */
        callgrind_name(&reader->names, FILES, line);
    } else if (has_key(&line, STR("jfn=")) || has_key(&line, STR("frfn="))) {
        callgrind_name(&reader->names, FUNCTIONS, line);
    } else {
        return has_key(&line, STR("jump=")) || has_key(&line, STR("jcnd=")) ||
               has_key(&line, STR("rec="));
    }
    return true;
}

static void drop_open_call(struct reader *reader)
{
    if (reader->arc != NO_ID)
        diag_count(reader->in->diag, "calls= lines that no cost line follows");
    reader->arc = NO_ID;
}

static void read_line(struct reader *reader, struct str line)
{
    while (line.len && is_blank(line.ptr[0]))
        line = str_after(line, 1);
    if (!line.len || line.ptr[0] == '#') {
        reader->header.beyond_cachegrind |=
            line.len && str_is_folded(str_trim(line), "# callgrind format");
        return;
    }
    char first = line.ptr[0];
    if (is_digit(first) || first == '+' || first == '-' || first == '*') {
        if (reader->wants_lines)
            read_costs_at_line(reader, line);
        else
            read_costs(reader, line, false);
        return;
    }
    drop_open_call(reader);
    if (read_setting(reader, line))
        return;
    if (callgrind_read_header(&reader->header, line))
        VEC_EXTEND(reader->calls.costs, reader->header.events.count);
    else if (!str_starts(line, STR("===="))) /* Xdebug's line between appended runs */
        diag_count(reader->in->diag, "skipped lines that are not of the callgrind format");
}

/* Where the writer is known to end with a certain line, a last line of another kind is cut. */
static bool is_cut(const struct reader *reader, struct str line)
{
    const char *end = callgrind_missing_end(&reader->header);
    return end && !str_starts(line, str_of(end));
}

/* Makes a metric of each event that is never negative. Inlined, it slows the loop over lines. */
static __attribute__((noinline)) void build(struct reader *reader, struct builder *builder)
{
    struct negative refused = {0};
    reader->calls.costs.count = 0;
    for (size_t i = 0; i < reader->header.events.count; i++) {
        const struct callgrind_event *event = &reader->header.events.at[i];
        struct callgrind_costs costs = reader->calls.costs.at[i];
        if (event->negative_line) {
            negative_refuse(builder, (struct negative){event->name, event->negative_line, 0},
                            &refused);
            free(costs.self.at);
            free(costs.inclusive.at);
            free(costs.at_spot.at);
        } else {
            builder_describe(builder, builder_metric(builder, str_of(event->name), event->unit),
                             event->about);
            reader->calls.costs.at[reader->calls.costs.count++] = costs;
        }
    }
    reader->calls.writer = reader->header.writer;
    if (!callgrind_counts_calls(&reader->header)) {
        for (size_t i = 0; i < reader->calls.arcs.count; i++)
            reader->calls.arcs.at[i].calls = 0;
        for (size_t i = 0; i < reader->calls.spots.list.count; i++)
            reader->calls.spots.list.at[i].calls = 0;
    }
    if (reader->calls.costs.count)
        callgrind_build(&reader->calls, builder);
    negative_check_rest(builder, refused);
}

static void callgrind_parse(struct input *in, struct builder *builder,
                            const struct read_options *options)
{
    (void)options;
    struct reader reader = {.in = in,
                            .header = {.builder = builder, .positions = 1, .line_position = 1},
                            .names = {.texts = &reader.calls.texts, .diag = in->diag},
                            .wants_lines = builder_wants(builder).lines,
                            .callee = no_place,
                            .function = NO_ID,
                            .arc = NO_ID};
    intern(&reader.calls.texts, STR(""));
    struct str line;
    while (input_line(in, &line) && !(in->unterminated && is_cut(&reader, line)))
        read_line(&reader, line);
    const char *missing = callgrind_missing_end(&reader.header);
    if (missing)
        diag_warn(in->diag,
                  "the file is cut short: it ends at line %" PRIu64 ", before its %s: line",
                  in->diag->line, missing);
    else
        drop_open_call(&reader);

    diag_leave_place(in->diag);
    if (!reader.header.events.count)
        input_fail(in, "it has no events: line, which names the costs of a callgrind file");
    else if (!reader.calls.functions.count)
        input_fail(in, "it has no fn= line, so no function was recorded");
    callgrind_free_names(&reader.names);
    id_map_free(&reader.arcs);
    interner_free(&reader.places);
    free(reader.latest.at);
    if (input_ok(in))
        build(&reader, builder);
    callgrind_free(&reader.calls);
    callgrind_free_header(&reader.header);
}

const struct format format_callgrind = {
    .name = "callgrind",
    .summary = "call graphs from Valgrind's Callgrind and Cachegrind, and from Xdebug",
    .is_log = true,
    .sniff = callgrind_sniff,
    .parse = callgrind_parse,
};
