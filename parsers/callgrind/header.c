#include "parsers/callgrind/header.h"

#include <ctype.h>
#include <inttypes.h>

enum confidence callgrind_sniff(struct str head, bool whole)
{
    (void)whole;
    bool has_events = false, has_function = false;
    for (struct str line; str_next_line(&head, &line);) {
        if (str_is_folded(str_trim(line), "# callgrind format") && !has_function)
            return SNIFF_CERTAIN;
        has_events |= str_starts(line, STR("events:"));
        has_function |= str_starts(line, STR("fn="));
        if (has_events && has_function)
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

/* "ns", "Time_(10ns)", "cpu(ms)" or "sysTime (elapsed us)". False if it names no unit. */
static bool find_unit(struct str name, struct scale *scale)
{
    if (str_ends(name, STR(")"))) {
        size_t start = --name.len;
        while (start && name.ptr[start - 1] != '(' && name.ptr[start - 1] != ' ')
            start--;
        name = str_after(name, start);
    } else if (name.len < 2) {
        return false;
    }
    size_t digits = 0;
    while (digits < name.len && digits < 4 && is_digit(name.ptr[digits]))
        digits++;
    int64_t times = 1;
    if (digits)
        str_to_i64((struct str){name.ptr, digits}, &times);
    if (!times || !scale_find(str_after(name, digits), scale))
        return false;
    scale->factor *= times;
    return true;
}

/* pprof names no creator, and writes its one event as "TYPE(UNIT)". */
static bool find_pprof_unit(const struct callgrind_header *header, struct str event,
                            struct scale *scale)
{
    struct str type = str_cut(&event, '(');
    if (header->has_creator || str_ends(type, STR("_")) || !str_ends(event, STR(")")))
        return false;
    event.len--;
    if (!scale_find_pprof(event, scale))
        return false;
    if (scale->factor > 1)
        builder_note(header->builder,
                     "Each cost is a whole number of %.*s; pprof drops the rest, which its own "
                     "format keeps.",
                     STR_SHOWN(event));
    return true;
}

static const char *meaning_of(struct str event)
{
    static const struct pair known[] = {
        {"Ir", "instructions executed"},
        {"Dr", "data reads"},
        {"Dw", "data writes"},
        {"I1mr", "instruction reads that missed the first cache"},
        {"D1mr", "data reads that missed the first cache"},
        {"D1mw", "data writes that missed the first cache"},
        {"ILmr", "instruction reads that missed the last cache"},
        {"DLmr", "data reads that missed the last cache"},
        {"DLmw", "data writes that missed the last cache"},
        {"Bc", "conditional branches"},
        {"Bcm", "conditional branches that were mispredicted"},
        {"Bi", "indirect branches"},
        {"Bim", "indirect branches that were mispredicted"},
        {"Ge", "global bus events"},
        {"sysCount", "system calls"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_is(event, known[i].key))
            return known[i].value;
    return "";
}

/* NO_ID after an error. */
static uint32_t find_event(struct callgrind_header *header, struct str name, enum unit unit)
{
    struct diag *diag = builder_diag(header->builder);
    const char *text = builder_text(header->builder, name);
    uint32_t id = 0;
    while (id < header->events.count && header->events.at[id].name != text)
        id++;
    if (id == MAX_METRICS)
        diag_fail(diag, "it has more than the limit of %d metrics", MAX_METRICS);
    else if (id == header->events.count)
        VEC_PUSH(header->events, (struct callgrind_event){text, "", unit, 0});
    else if (header->events.at[id].unit != unit)
        diag_fail(diag, "the metric '%s' is given in both %s and %s", text,
                  unit_name(header->events.at[id].unit), unit_name(unit));
    return diag->failed ? NO_ID : id;
}

static void add_column(struct callgrind_header *header, struct str event)
{
    struct builder *builder = header->builder;
    uint32_t described = intern_find(&header->described, event);
    const char *about = described == NO_ID ? meaning_of(event) : header->long_names.at[described];
    bool memory = header->xdebug && str_starts(event, STR("Memory"));
    struct scale scale = {UNIT_COUNT, 1};
    if ((header->old_xdebug && str_is(event, "Time")) ||
        (header->writer == BY_YAPPI && str_is(event, "Ticks")))
        scale = (struct scale){UNIT_NS, 1000};
    else if (memory)
        scale.unit = UNIT_BYTES;
    else if (!find_pprof_unit(header, event, &scale) && !find_unit(event, &scale))
        find_unit(str_of(about), &scale);

    uint32_t id = find_event(header, event, scale.unit);
    if (id == NO_ID)
        return;
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.at[i].event == id)
            diag_fail(builder_diag(builder), "the event '%.*s' is listed twice", STR_SHOWN(event));
    if (memory)
        about = "growth of memory in use; freeing counts as 0, so totals do not add up";
    /* yappi and pyprof2calltree, which is known by this event, put all cost on the def line. */
    if (header->writer == BY_YAPPI ||
        (!header->has_creator && str_is(event, "ns") && str_is(str_of(about), "Nanoseconds")))
        builder_state(builder, ONLY_FIRST_LINES);
    header->events.at[id].about = about;
    VEC_PUSH(header->columns, (struct callgrind_column){id, scale.factor, memory, 0});
}

static void read_events(struct callgrind_header *header, struct str names)
{
    header->columns.count = 0;
    header->ended = false;
    while (names.len && !builder_failed(header->builder))
        add_column(header, callgrind_word(&names));
}

/* "event: NAME [= FORMULA] [: LONG NAME]", before or after the events: line. */
static void read_long_name(struct callgrind_header *header, struct str text)
{
    struct str event = str_trim(str_cut(&text, ':'));
    const char *about = builder_text(header->builder, str_trim(text));
    if (intern(&header->described, event) == header->long_names.count)
        VEC_PUSH(header->long_names, about);
    for (size_t i = 0; i < header->events.count; i++)
        if (str_is(event, header->events.at[i].name))
            header->events.at[i].about = about;
}

/* Unlike summary:, which may hold cost that no function has, totals: is the sum of the lines. */
static void check_totals(struct callgrind_header *header, struct str totals)
{
    for (size_t i = 0; i < header->columns.count; i++) {
        struct callgrind_column *column = &header->columns.at[i];
        const struct callgrind_event *event = &header->events.at[column->event];
        int64_t stated;
        if (str_to_i64(callgrind_word(&totals), &stated) && !event->negative_line &&
            (uint64_t)stated != column->sum)
            diag_warn(builder_diag(header->builder),
                      "the costs of '%s' add up to %" PRIu64 ", but line %" PRIu64
                      " gives a total of %" PRId64,
                      event->name, column->sum, builder_diag(header->builder)->line, stated);
        column->sum = 0;
    }
}

static void read_creator(struct callgrind_header *header, struct str creator)
{
    header->has_creator = true;
    header->xdebug = str_starts(creator, STR("xdebug"));
    header->writer = str_is(creator, "yappi")       ? BY_YAPPI
                     : str_is(creator, "stackprof") ? BY_STACKPROF
                                                    : BY_OTHER;
    header->pprofile = str_is(creator, "pprofile");
    header->fills_in_counts |= header->writer == BY_STACKPROF || str_is(creator, "rbspy");
    if (str_is(creator, "rbspy"))
        builder_note(header->builder, "rbspy can give a method's last line in place of the one "
                                      "that ran, and does not say so.");
    header->old_xdebug = str_starts(creator, STR("xdebug 2"));
    header->last_key = header->xdebug                           ? "summary"
                       : str_starts(creator, STR("callgrind-")) ? "totals"
                                                                : NULL;
}

bool callgrind_read_header(struct callgrind_header *header, struct str line)
{
    size_t length = 0;
    while (length < line.len && isalnum((unsigned char)line.ptr[length]))
        length++;
    struct str key = {line.ptr, length}, value = str_after(line, length);
    if (!length || !str_skip(&value, STR(":")))
        return false;
    value = str_trim(value);
    header->ended |= str_is(key, header->last_key ? header->last_key : "summary");
    header->fills_in_counts |= str_starts(value, STR("Note: call counts are invented"));
    header->has_command |= str_is(key, "cmd");
    header->beyond_cachegrind |= !str_is(key, "desc") && !str_is(key, "cmd") &&
                                 !str_is(key, "events") && !str_is(key, "summary");

    if (str_is(key, "events")) {
        read_events(header, value);
    } else if (str_is(key, "event")) {
        read_long_name(header, value);
    } else if (str_is(key, "totals")) {
        check_totals(header, value);
    } else if (str_is(key, "positions")) {
        header->positions = header->line_position = 0;
        for (struct str word; (word = callgrind_word(&value)).len;) {
            header->positions++;
            if (str_is(word, "line"))
                header->line_position = header->positions;
        }
    } else if (!str_is(key, "version") && !str_ends(value, STR(":"))) {
        if (str_is(key, "creator"))
            read_creator(header, value);
        builder_meta(header->builder, key, value);
    }
    return true;
}

/* Cachegrind names no creator. It is known by its cmd: line, and by how little else it writes. */
const char *callgrind_missing_end(const struct callgrind_header *header)
{
    if (header->ended)
        return NULL;
    return header->has_command && !header->beyond_cachegrind ? "summary" : header->last_key;
}

/* pprofile's sampling mode is known by its second event, the time, which it leaves at 0. */
bool callgrind_counts_calls(const struct callgrind_header *header)
{
    return !header->fills_in_counts &&
           !(header->pprofile && header->columns.count > 1 && !header->columns.at[1].sum);
}

void callgrind_free_header(struct callgrind_header *header)
{
    free(header->events.at);
    free(header->columns.at);
    free(header->long_names.at);
    interner_free(&header->described);
}
